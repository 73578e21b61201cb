"""All that a rule imports: what it is given, what it reports, and helpers for text."""

from collections.abc import Sequence
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.analysis.audience import (
    audience,
    by_audience,
    compete,
    counterpart,
    declaration,
    has_room,
    meetings,
    receivers,
)
from loadlint.analysis.budget import Overspend, overspends
from loadlint.analysis.copies import Copy, are_alike, copies
from loadlint.analysis.drops import drops
from loadlint.analysis.idle_globs import MOST_COUNTED, IdleGlob, idle_globs
from loadlint.analysis.inventory import Stray
from loadlint.analysis.project import Project, agents_of, is_prose, names
from loadlint.analysis.prompt_files import generator_folder
from loadlint.analysis.reach import Exposure
from loadlint.analysis.repeats import repeats
from loadlint.analysis.runs import ARRIVING, Encounter, Encounters, Run, parts_of
from loadlint.analysis.shadowing import Unread, only_points_to, prose_lines, unread
from loadlint.analysis.skill_gaps import (
    StraySkill,
    Unshared,
    skill_links,
    skill_twins,
    stray_skills,
    unshared,
)
from loadlint.analysis.skills import effect, over_budget, skills_of
from loadlint.analysis.strays import scoped_strays
from loadlint.analysis.truncation import Cut, cuts
from loadlint.config.schema import Ignore
from loadlint.cores import SharedWork
from loadlint.errors import RANK, Severity
from loadlint.loading.agent import Agent
from loadlint.loading.files import Fault, File
from loadlint.loading.plan import Cause, Delivery, Import
from loadlint.loading.skills import Skill
from loadlint.snapshot.listed import edited
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.content import (
    BOM,
    SIZE_LIMIT,
    Content,
    Span,
    first_bad_byte,
    is_binary,
    length,
    line_set,
    once,
)
from loadlint.text.paths import below, join, locate, name_of, parent, relative, upwards
from loadlint.text.phrases import (
    count,
    describe_lines,
    folder_name,
    launched_in,
    listing,
    quote,
    subject,
    weight,
)
from loadlint.text.settings import read_json, span_of
from loadlint.text.tokens import tokens_in

__all__ = [
    "ARRIVING", "BOM", "MOST_COUNTED", "RANK", "SIZE_LIMIT", "Agent", "Cause", "Content", "Copy",
    "Cut", "Delivery", "Edit", "Encounter", "Encounters", "Exposure", "Fault", "File", "Fix",
    "Group", "IdleGlob", "Ignore", "Import", "Node", "Overspend", "Problem", "Project", "Related",
    "Run", "Severity", "SharedWork", "Skill", "Span", "Stray", "StraySkill", "Unread", "Unshared",
    "agents_of", "all_agents", "are_alike", "audience", "below", "by_audience", "compete", "copies",
    "count", "counterpart", "cuts", "declaration", "describe_lines", "drops", "edited", "effect",
    "first_bad_byte", "folder_name", "generator_folder", "has_room", "idle_globs", "is_binary",
    "is_prose", "join", "launched_in", "length", "line_set", "listing", "locate", "markdown",
    "meetings", "name_of", "names", "once", "only_points_to", "over_budget", "overspends", "parent",
    "parts_of", "prose_lines", "quote", "read_json", "receivers", "relative", "repeats",
    "scoped_strays", "skill_links", "skill_twins", "skills_of", "span_of", "stray_skills",
    "subject", "tokens_in", "unread", "unshared", "upwards", "weight",
]  # fmt: skip


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...] = ()
    untrack: str | None = None  # a personal file to list in .gitignore


class Related(NamedTuple):
    path: str
    line: int
    message: str


class Group(NamedTuple):
    """In text, the problems whose groups have one help fold into one entry.

    Those with an equal group also share a first line: `opening`, their number, `ending`.
    """

    opening: str
    noun: str
    ending: str
    help: str

    @classmethod
    def sharing(cls, help: str) -> "Group":
        """Each problem keeps its own first line."""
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
    lost: tuple[tuple[Node, Sequence[Span]], ...] = ()  # or when this takes in a line that arrived
    ceiling: Severity = "error"
    fix: Fix | None = None
    group: Group | None = None
    assumption: str = ""  # a clause for the footer, which shows each once
    certain: bool = False  # it is a fault whatever the agents do with the file
    stands_for_all: bool = False  # the file is one of many, so another in its place is nothing new
    spreads_to: tuple[str, ...] = ()  # further files that suffer it, where it may come to stand
    passage: int | None = None  # those that share one are judged apart, and shown as one finding

    @property
    def path(self) -> str:
        return self.file.path if self.span is None else self.file.real


def within_evidence(problem: Problem) -> Problem:
    """What rests only on documentation is at most a warning, and says so."""
    if problem.certain or not problem.agents:
        return problem
    if any(agent.evidence.verified for agent in all_agents() if agent.name in problem.agents):
        return problem

    def marked(text: str) -> str:
        return text if "(unverified)" in problem.message else f"{text} (unverified)"

    group = problem.group
    return problem._replace(
        message=marked(problem.message),
        ceiling=min(problem.ceiling, "warning", key=RANK.__getitem__),
        group=group and group._replace(ending=marked(group.ending)),
    )
