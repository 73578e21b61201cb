"""Kimi Code CLI. The facts and their evidence are in docs/agents/kimi.md."""

from functools import partial

from loadlint.agents.claude.capabilities import SERVERS
from loadlint.loading.agent import Agent, Evidence, Misplaced
from loadlint.loading.capabilities import readers
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.loader import Loader, anywhere
from loadlint.loading.plan import Delivery, When, on_request, whole
from loadlint.snapshot.node import Node


def _read(file: Node, when: When) -> Delivery:
    if when == "on-read":
        return on_request(file, "the model to open it, once a read has named it")
    return whole(file, when)


_search = partial(Search, known_as=str.lower, wins=lambda file: not file.content.blank)
INNER = File(".kimi-code/AGENTS.md", read=_read)
MAIN = File("AGENTS.md", read=_read)
NAMES = [INNER, MAIN, File("agents.md", read=_read)]

AGENT = Agent(
    name="kimi",
    title="Kimi Code",
    evidence=Evidence("2.1.0"),
    loader=Loader(
        [
            _search("home", [INNER, File(".agents/AGENTS.md"), File(".agents/agents.md")]),
            _search("chain", NAMES),
            _search("read", NAMES),
        ],
        reaches=anywhere,
    ),
    main=MAIN,
    programs=["kimi"],
    folders=[".kimi-code"],
    # The older Python program may read `.kimi`, so that is no sign of this one.
    misplaced=[
        Misplaced(".kimi/AGENTS.md", "reads .kimi-code, not .kimi", INNER.pattern, own=False)
    ],
    misplaced_at_home=lambda environment: environment.home_path(".kimi/AGENTS.md"),
    capabilities=[readers.server_file(".kimi-code/mcp.json"), SERVERS],
)
