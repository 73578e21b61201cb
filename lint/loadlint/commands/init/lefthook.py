"""Add loadlint to lefthook's config."""

from collections.abc import Iterator

from loadlint.commands.init import scripts
from loadlint.commands.init.hook import Hook
from loadlint.commands.init.insert import Table
from loadlint.commands.init.setup import STAGES, Setup
from loadlint.commands.init.shell import runs_loadlint
from loadlint.errors import LoadlintError

FILES = [
    f"{stem}.{ending}"
    for ending in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
CONDITIONS = ("only", "skip")  # on a stage, these apply to all of its jobs
SCRIPT = "loadlint"


def is_installed(setup: Setup, stage: str = "pre-commit") -> bool:
    return "call_lefthook" in setup.installed_hook(stage)


def config_file(setup: Setup) -> str | None:
    return next(filter(setup.has, FILES), None)


def join(setup: Setup, hook: Hook) -> None:
    path = config_file(setup) or FILES[0]
    settings = setup.settings(path)
    # lefthook takes the place of every hook that its config names, even without `install`.
    taken = (name for name in setup.live_hooks() if name in (*STAGES, *settings))
    setup.refuse_to_switch_off([n for n in taken if not is_installed(setup, n)], "lefthook")
    addition: Table = {}
    for stage in STAGES:
        section = settings.get(stage) or {}
        if not isinstance(section, dict):
            raise LoadlintError(f"{path}: expected keys and values under `{stage}`")
        folder = setup.root / str(settings.get("source_dir") or ".lefthook") / stage
        jobs = list(_jobs(section))
        names = [str(job["script"]) for job in jobs if "script" in job]
        if any(runs_loadlint(setup.read(folder / name)) for name in names):
            continue
        if any(runs_loadlint(job.get("run")) for job in jobs):
            if stage == "pre-commit":
                setup.notes.append(
                    "lefthook skips a `run` command when a commit only turns a file into a link. "
                    f"Take loadlint out of {path} and run `lint init` again, to get a script."
                )
            continue
        # A script runs on every commit. A command is skipped when only a file's type changes.
        scripts.add_line(setup, hook, folder / SCRIPT)
        if SCRIPT not in names:
            addition[stage] = {"scripts": {SCRIPT: {"runner": "sh"}}}
        setup.notes += [
            f"`{key}` under `{stage}` in {path} can keep loadlint from running too."
            for key in CONDITIONS
            if section.get(key)
        ]
    setup.add_settings(path, addition)
    hook.add_launcher(setup)
    if not all(is_installed(setup, stage) for stage in STAGES):
        setup.commands.append("lefthook install")


def _jobs(section: object) -> Iterator[Table]:
    """Yield each script, command and job of a stage or a group, as an entry of `jobs`."""
    if not isinstance(section, dict):
        return
    named, commands, jobs = (section.get(key) for key in ("scripts", "commands", "jobs"))
    if isinstance(named, dict):
        yield from ({"script": name} for name in named)
    if isinstance(commands, dict):
        yield from (command for command in commands.values() if isinstance(command, dict))
    for job in jobs if isinstance(jobs, list) else ():
        if isinstance(job, dict):
            yield job
            yield from _jobs(job.get("group"))
