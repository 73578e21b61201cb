"""What each agent starts with, divided by file, section and skill listing."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery, Launch
from loadlint.losses.budget import limits_for
from loadlint.project.project import Project
from loadlint.project.runs import Run
from loadlint.text.markdown import Heading, headings
from loadlint.text.tokens import BYTES_PER_TOKEN, tokens_in
from loadlint.views.map import Heaviest


class Share(NamedTuple):
    """The tokens of one section of a file, or of the skill listing."""

    path: str  # "" for the skill listing
    title: str  # "" for the text above the first section
    line: int
    tokens: int


class Cost(NamedTuple):
    """One launch of one agent."""

    agent: Agent
    folder: str
    tokens: int
    shares: list[Share]  # in prompt order
    limit: int | None  # in tokens
    is_budget: bool  # the limit is the config's, and not the agent's own
    cut: int  # the tokens that the agent cuts off
    failure: str


def costs(project: Project, heaviest: dict[str, Heaviest]) -> Iterator[Cost]:
    """Yield each agent's launch at the root, and its heaviest launch if that is another."""
    for agent in project.agents:
        deepest = heaviest[agent.name].folder
        for folder in [""] if deepest == "." else ["", deepest]:
            yield _cost(project, project.run(agent, Launch(folder)))


def _cost(project: Project, run: Run) -> Cost:
    first = [each for each in run.plan.deliveries if each.when == "start-up"]
    shares = [share for delivery in first if delivery.spans for share in _shares(project, delivery)]
    if skills := run.startup_tokens - run.text_tokens("start-up"):
        shares.append(Share("", "", 0, skills))
    budget = min(limits_for(project, run.launch).values(), default=None)
    own = run.plan.budget and run.plan.budget.limit // BYTES_PER_TOKEN
    cut = sum(len(d.file.content.slice(span).encode()) for d in first for span in d.lost_text)
    return Cost(
        run.agent,
        run.launch.folder,
        run.startup_tokens,
        shares,
        budget or own,
        bool(budget),
        tokens_in(cut),
        run.plan.failure,
    )


def _shares(project: Project, delivery: Delivery) -> Iterator[Share]:
    """Round the running total, so that the sections add up to the file's own count."""
    content = delivery.file.content
    is_private = project.tree.keeps_out(delivery.file.real)
    sections = [] if is_private else _sections(headings(content))
    found = [Heading(0, 0, ""), *sections, Heading(len(content.text), 0, "")]
    spans, size, counted = list(reversed(delivery.spans)), 0, 0
    for heading, following in pairwise(found):
        while spans and spans[-1].start < following.start:
            span = spans.pop()
            size += len(content.text[span.start : min(span.end, following.start)].encode())
            spans += [span._replace(start=following.start)] * (span.end > following.start)
        total = min(tokens_in(size), delivery.tokens) if spans else delivery.tokens
        if total > counted:
            line = content.line_of(heading.start)
            yield Share(delivery.file.real, heading.title, line, total - counted)
        counted = total


def _sections(found: list[Heading]) -> list[Heading]:
    """Return the headings down to the first level that has several."""
    levels = Counter(heading.level for heading in found)
    deepest = min((level for level in levels if levels[level] > 1 and level > 1), default=6)
    return [heading for heading in found if heading.level <= deepest]
