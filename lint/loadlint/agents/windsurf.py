"""Windsurf, now Devin Desktop, from its documentation alone. See docs/agents/windsurf.md."""

from functools import partial

from loadlint.loading.agent import Agent, Evidence
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader, anywhere
from loadlint.loading.instructions.scopes import BY_TRIGGER, read_by_trigger
from loadlint.loading.limits import Limit

LIMIT = Limit(12_000, "characters", "Windsurf's documented limit for a rule is 12,000 characters")
_rules = partial(File, role="rule", read=read_by_trigger, scope=BY_TRIGGER, limit=LIMIT)
_search = partial(Search, known_as=lambda path: path.replace(".windsurf/", ".devin/"))
MAIN = File("AGENTS.md")
FILES = [MAIN, File("agents.md"), _rules(".devin/rules/*.md"), _rules(".windsurf/rules/*.md")]
GLOBAL = File(".codeium/windsurf/memories/global_rules.md", limit=Limit(6_000, "characters"))

AGENT = Agent(
    name="windsurf",
    title="Windsurf (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [
            Search("home", [GLOBAL]),
            Search("root", [File(".windsurfrules", own=True)]),
            _search("chain", FILES),
            _search("read", FILES),
        ],
        same="real",
        root="project",
        reaches=anywhere,
        assumptions=(
            "unverified: modelled from Windsurf's documentation, not from a recording",
            "the project root is the open workspace, and the agent works in the launch folder",
        ),
    ),
    main=MAIN,
    programs=["windsurf"],
    folders=[".windsurf", ".devin/rules"],  # the rest of .devin serves the cloud agent too
    opens_mentions=True,
)
