"""Claude Code. The facts and their evidence are in docs/agents/claude-code.md."""

from loadlint.agents.claude import settings
from loadlint.agents.claude.capabilities import CAPABILITIES
from loadlint.agents.claude.imports import IMPORTS
from loadlint.agents.claude.marketplace import PLUGINS
from loadlint.agents.claude.session import AGENTS, LOCAL, RULES, SHARED, load
from loadlint.agents.claude.skills import OPTIONS, SKILLS
from loadlint.loading.agent import Agent, Evidence, Misplaced, Model, Settings, as_one_file


def _with_right_ending(path: str) -> str:
    return path.rpartition(".")[0] + ".md"


ONLY_MD = "reads only files that end in .md there"

AGENT = Agent(
    name="claude",
    title="Claude Code",
    evidence=Evidence("2.1.358"),
    loader=Model(load, [*SHARED, *LOCAL, *AGENTS, *RULES], IMPORTS),
    main=SHARED[0],
    programs=["claude"],
    folders=[".claude", PLUGINS.mark],
    settings=Settings(settings.FILES, settings.audit, options=OPTIONS),
    skills=SKILLS._replace(plugins=PLUGINS),
    misplaced=[
        as_one_file(".claude/rules", "rules.md"),
        Misplaced(".claude/rules/**.mdc", ONLY_MD, _with_right_ending),
        Misplaced(".claude/rules/**.MD", ONLY_MD, _with_right_ending),
        Misplaced(".claude/rules/**.markdown", ONLY_MD, _with_right_ending),
        Misplaced(
            ".claude/CLAUDE.local.md", "reads that name only outside .claude", LOCAL[0].pattern
        ),
    ],
    misplaced_at_home=lambda environment: environment.home_path(".claude/AGENTS.md"),
    capabilities=CAPABILITIES,
)
