"""What Zed's built-in agent loads, from its documentation alone. See docs/agents/zed.md."""

from loadlint.loading.agent import Agent, Evidence
from loadlint.loading.environment import Environment
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader

MAIN = File("AGENTS.md")
NAMES = [
    File(".rules", own=True, find=Environment.find_files),
    File(".cursorrules"),
    File(".windsurfrules"),
    File(".clinerules", find=Environment.find_files),
    File(".github/copilot-instructions.md"),
    File("AGENT.md"),
    MAIN,
    File("CLAUDE.md"),
    File("GEMINI.md"),
]

AGENT = Agent(
    name="zed",
    title="Zed (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [
            Search("home", [File(".config/zed/AGENTS.md")]),
            Search("launch", NAMES, pick="first-in-folder"),
        ],
        assumptions=(
            "unverified: modelled from Zed's documentation, not from a recording",
            "the launch folder is the open project",
        ),
    ),
    main=MAIN,
)
