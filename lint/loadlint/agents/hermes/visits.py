"""Files that Hermes picks up when a tool call touches a folder below the launch folder."""

from collections.abc import Iterator

from loadlint.agents.hermes.prompt import Prompt, Section, excerpt
from loadlint.agents.hermes.settings import Cap, HermesSettings
from loadlint.agents.hermes.startup import CHAIN, CLAUDE, CURSOR, choose, names, section_of
from loadlint.agents.hermes.text import read, refusal
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Launch, withheld
from loadlint.snapshot.node import Node
from loadlint.text.content import first_bad_byte
from loadlint.text.paths import below, inside, name_of, parent, upwards

FILES = (*CHAIN, *CLAUDE, CURSOR[0])
FOLDERS_PER_READ = 5
ADVICE = "no setting changes the cap on files that Hermes picks up during a session"
CAP, OLD_CAP = Cap(32_000, ADVICE), Cap(8_000, ADVICE)
EXCLUDED = frozenset(
    (
        ".git .hg .svn node_modules venv .venv site-packages dist-packages vendor third_party "
        "build dist target out coverage .next .turbo .parcel-cache .nuxt .svelte-kit __pycache__ "
        ".cache .Trash .tox .nox .mypy_cache .pytest_cache .ruff_cache .npm .yarn .pnpm-store "
        ".gradle .m2 .nuget backups backup .backups"
    ).split()
)


def add(prompt: Prompt, environment: Environment, settings: HermesSettings, launch: Launch) -> None:
    old, known = settings.old, names(FILES, settings.old)
    if not launch.reads or (not old and _is_off(environment, launch.folder)):
        return
    met = {} if old else _text_in_launch_folder(environment, launch.folder)
    for folder in _folders(environment, launch, old):
        file, others = choose(environment, folder, known, launch.folder, None, "on-read")
        if file and not old and (same := met.setdefault(read(file, old).body, file)) is not file:
            prompt.deliveries.append(withheld(file, "on-read", "duplicate", by=same))
        elif file:
            _send(prompt, section_of(environment, file.path), old)
        prompt.deliveries += others


def _send(prompt: Prompt, section: Section, old: bool) -> None:
    body = section.body(name_of(section.file.path))
    if old:
        prompt.note_overflow(section.file, len(body.text), OLD_CAP, "on-read")
        prompt.send([section], excerpt([body], 0, OLD_CAP.size), "on-read")
    else:
        prompt.send_alone(section, [body], CAP, "on-read")


def _folders(environment: Environment, launch: Launch, old: bool) -> Iterator[str]:
    checked = {launch.folder}
    for path in launch.reads:
        target = environment.look(path.rstrip("/"))
        start = target.real if target.kind == "folder" else parent(target.real)
        for folder in upwards(start)[:FOLDERS_PER_READ]:
            if folder in checked or not inside(folder, launch.folder):
                break
            if old or EXCLUDED.isdisjoint(below(folder, launch.folder).split("/")):
                checked.add(folder)
                yield folder


def _text_in_launch_folder(environment: Environment, folder: str) -> dict[str, Node]:
    for file in environment.present(folder, names(FILES, old=False)):
        if file.is_file and first_bad_byte(file.content) is None and not refusal(file, folder):
            return {read(file, old=False).body: file}
    return {}


def _is_off(environment: Environment, folder: str) -> bool:
    """Return True if Hermes picks up nothing in this place, which is judged only with a home."""
    if not environment.home:  # so that the hook and CI agree
        return False
    path = environment.absolute(folder)
    parts = path.strip("/").split("/")
    return (
        path == environment.home.folder
        or (len(parts) <= 2 and parts[0] in ("home", "root", "workspace"))
        or not {".home", "host-home", "host_home"}.isdisjoint(parts)
    )
