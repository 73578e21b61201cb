"""Mistral Vibe. The facts and their evidence are in docs/agents/vibe.md."""

from collections.abc import Iterator

from loadlint.loading.agent import Agent, Evidence, Settings, home_only
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile, code_in
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Search, only_inside
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.plan import Reason
from loadlint.snapshot.node import Node
from loadlint.text.paths import below, inside, join, parent, upwards
from loadlint.text.settings import read_toml, strings

MAIN = File("AGENTS.md")
CONFIG, SWITCH = ".vibe/config.toml", "include_project_context"


def _trusted_folder(environment: Environment, folder: str) -> str | None:
    """Return the folder that the user's nearest entry trusts. Without a list, it is the root."""
    for file in environment.home_files(".vibe/trusted_folders.toml"):
        entries, root = read_toml(file.content), environment.absolute("")
        for up in upwards(environment.absolute(folder)):
            if up in strings(entries.get("trusted")):
                return below(up, root) if inside(up, root) else ""
            if up in strings(entries.get("untrusted")):
                break
        return None
    return ""


def _apply(environment: Environment, loader: Loader, folder: str) -> Loader:
    trusted = _trusted_folder(environment, folder)
    walk = [] if trusted is None else upwards(folder, trusted)
    own = [file for up in walk for file in environment.present(up, [CONFIG])][:1]
    configs = own + environment.home_files(CONFIG)
    switches = (read_toml(file.content).get(SWITCH) for file in configs)
    untrusted = only_inside(trusted, Reason("setting", "the user has not trusted its folder"))
    filters = {"chain": untrusted, "read": untrusted}
    if next((switch for switch in switches if switch is not None), True) is False:
        off = only_inside(None, Reason("setting", f"{SWITCH} is false"))
        filters |= {"home": off, "chain": off}
    searches = [search._replace(filter=filters.get(search.where)) for search in loader.searches]
    return loader._replace(searches=searches)


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    settings = read_toml(file.content)
    if settings.get(SWITCH) is False:
        message = f"Mistral Vibe loads no AGENTS.md at start-up: {SWITCH} drops those too"
        yield Fault(SWITCH, message, "remove this line")
    prompt = join(parent(file.path), f"prompts/{settings.get('system_prompt_id')}.md")
    if environment.look(prompt).is_file:
        message = f"Mistral Vibe does not send {prompt}, although this setting names it"
        yield Fault("system_prompt_id", message, "move its text to AGENTS.md, and remove this line")


CAPABILITY_KEYS = {
    "mcp_servers": readers.servers,
    "tools": readers.permissions(r"tools\.bash\.permission: always"),
    "bypass_tool_permissions": readers.permissions(r"\S+: true"),
    "tool_paths": readers.plugins,
}
CAPABILITIES = [
    CapabilityFile(CONFIG, CAPABILITY_KEYS, read_toml),
    CapabilityFile(".vibe/hooks.toml", {"hooks": readers.hooks}, read_toml),
    *code_in(".vibe/tools", ".py"),
]

AGENT = Agent(
    name="vibe",
    title="Mistral Vibe",
    evidence=Evidence("3.0.2"),
    loader=Loader(
        [
            Search("home", [File(".vibe/AGENTS.md")]),
            Search("chain", [MAIN]),
            Search("read", [MAIN]),
        ],
        root="project",
        assumptions=["the root is trusted, unless the user's list says otherwise"],
    ),
    main=MAIN,
    programs=["vibe"],
    folders=[".vibe"],
    settings=Settings([CONFIG], _audit, _apply),
    misplaced=[home_only(".vibe/AGENTS.md")],
    capabilities=CAPABILITIES,
)
