"""pi. The facts and their evidence are in docs/agents/pi.md."""

from functools import partial

from loadlint.loading.agent import Agent, Evidence, Misplaced
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile, code_in
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader
from loadlint.text.paths import name_of

MAIN = File("AGENTS.md")
NAMES = [
    File("AGENTS.override.md", "override"),
    MAIN,
    *map(File, ("AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")),
]
SYSTEM_NAMES = ("SYSTEM.md", "APPEND_SYSTEM.md")
_system = partial(Search, known_as=name_of, same="path")
_first = partial(Search, pick="first-in-folder", wins=lambda file: file.is_file)

CAPABILITY_KEYS = {
    **dict.fromkeys(["packages", "extensions"], readers.plugins),
    **dict.fromkeys(["shellPath", "shellCommandPrefix"], readers.commands),
    "npmCommand": readers.program,
}
CAPABILITIES = [
    CapabilityFile(".pi/settings.json", CAPABILITY_KEYS),
    *code_in(".pi/extensions", ".ts", ".js"),
    readers.server_file(".pi/mcp.json"),
]

AGENT = Agent(
    name="pi",
    title="pi",
    evidence=Evidence("1.10.0"),
    loader=Loader(
        [
            _system("launch", [File(f".pi/{name}") for name in SYSTEM_NAMES]),
            _system("home", [File(f".pi/agent/{name}") for name in SYSTEM_NAMES]),
            _first("home", [File(f".pi/agent/{file.pattern}") for file in NAMES]),
            _first("chain", NAMES),
        ],
        same="real",
        root="project",
        assumptions=["the folder is trusted, which only the files in .pi need"],
    ),
    main=MAIN,
    programs=["pi"],
    folders=[".pi"],
    misplaced=[Misplaced(".pi/AGENTS.md", "does not look for that name in .pi", "AGENTS.md")],
    capabilities=CAPABILITIES,
)
