"""What a rule reports."""

from collections.abc import Sequence
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.errors import RANK, Severity
from loadlint.remedies.remedy import Fix
from loadlint.snapshot.node import Node
from loadlint.text.content import Span


class Related(NamedTuple):
    """Another place that helps to explain a problem."""

    path: str
    line: int
    message: str


class Group(NamedTuple):
    """A way to fold problems in text output: those whose groups share a help form one entry.

    Problems with equal groups also share a first line: `opening`, their number, `ending`.
    """

    opening: str
    noun: str
    ending: str
    help: str

    @classmethod
    def sharing(cls, help: str) -> "Group":
        """Return a group in which each problem keeps its own first line."""
        return cls("", "", "", help)


class Problem(NamedTuple):
    """What a rule reports. The engine adds the rule's id and severity."""

    file: Node
    span: Span | None  # None points at the path itself, not at text behind it
    message: str  # who loses what, with one number
    help: str  # one action
    agents: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    label: str = ""  # shown under the excerpt
    matched: str = ""  # tells two findings of one rule in one file apart
    loss: int = 0  # a finding is new again when this grows
    lost: tuple[tuple[Node, Sequence[Span]], ...] = ()  # or when this gains a line that had arrived
    max_severity: Severity = "error"
    is_minor: bool = False  # it is a note, unless the config sets the rule's severity
    fix: Fix | None = None
    group: Group | None = None
    assumption: str = ""  # a clause for the footer, which shows each once
    hides_line: bool = False  # its line may hold a credential, so no excerpt is shown
    certain: bool = False  # it is a fault whatever the agents do with the file
    stands_for_all: bool = False  # any of many files could carry it, so its identity has no path
    spreads_to: tuple[str, ...] = ()  # other affected files, to which the finding may move
    passage: int | None = None  # problems that share this are judged apart, but shown as one

    @property
    def path(self) -> str:
        return self.file.path if self.span is None else self.file.real


def within_evidence(problem: Problem) -> Problem:
    """Cap a problem at a warning, and mark it, if it rests only on the agents' documentation."""
    if problem.certain or not problem.agents:
        return problem
    if any(agent.evidence.verified for agent in all_agents() if agent.name in problem.agents):
        return problem

    def marked(text: str) -> str:
        return text if "(unverified)" in problem.message else f"{text} (unverified)"

    group = problem.group
    return problem._replace(
        message=marked(problem.message),
        max_severity=min(problem.max_severity, "warning", key=RANK.__getitem__),
        group=group and group._replace(ending=marked(group.ending)),
    )
