"""Claude Code. The facts and their evidence are in docs/agents/claude-code.md."""

from collections.abc import Iterator

from loadlint.agents.claude import imports, scope, settings
from loadlint.agents.claude.session import AGENTS_NAMES, CLAUDE_NAMES, RULES, Session
from loadlint.model import Node
from loadlint.paths import join, parent
from loadlint.plan import Agent, Fault, Launch, Plan, Stray
from loadlint.world import World


def load(world: World, launch: Launch) -> Plan:
    return Session(world, launch.folder).run(launch.reads)


def audit(world: World, file: Node) -> Iterator[Fault]:
    if file.path.endswith(settings.FILES):
        yield from settings.audit(file)
    elif f"/{RULES}/" in "/" + file.path:
        yield from scope.audit(file.content)


AGENT = Agent(
    name="claude",
    title="Claude Code",
    order=3,
    version="2.1.358",
    load=load,
    main_file="CLAUDE.md",
    files=(*CLAUDE_NAMES, *AGENTS_NAMES, f"{RULES}/**.md"),
    settings=settings.FILES,
    signs=("CLAUDE.md", "CLAUDE.local.md", ".claude"),
    strays=(
        *(
            Stray(
                f"{RULES}/**{ending}",
                "reads only files that end in .md there",
                lambda path: path.rpartition(".")[0] + ".md",
            )
            for ending in (".mdc", ".MD", ".markdown")
        ),
        Stray(
            ".claude/CLAUDE.local.md",
            "reads that name only outside .claude",
            lambda path: join(parent(parent(path)), "CLAUDE.local.md"),
        ),
    ),
    home_strays=lambda world: world.home_path(".claude/AGENTS.md"),
    imports=imports.targets,
    audit=audit,
)
