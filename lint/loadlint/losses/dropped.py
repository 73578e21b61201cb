"""Finds text that an agent drops by accident. The agent's model supplies the help."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Cause, Delivery, Reason
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Span


class Drop(NamedTuple):
    """A file, or a span of one, that an agent drops."""

    file: Node
    span: Span | None  # None for the whole file
    reason: Reason


def drops(project: Project, cause: Cause) -> Iterator[tuple[Drop, list[Agent]]]:
    found: dict[Drop, dict[str, Agent]] = {}
    for outcomes in project.outcomes.by_path.values():
        for agent, delivery, _ in outcomes:
            if delivery.reason or delivery.omitted:
                for drop in _drops_in(project, agent, delivery, cause):
                    found.setdefault(drop, {})[agent.name] = agent
    return ((drop, list(agents.values())) for drop, agents in found.items())


def _drops_in(project: Project, agent: Agent, delivery: Delivery, cause: Cause) -> Iterator[Drop]:
    file, reason = delivery.file, delivery.reason
    for span, why in delivery.omitted:
        if why.help and why.cause == cause:
            yield Drop(file, span, why)
    if reason and reason.help and reason.cause == cause:
        routes = (each.delivery for each in project.outcomes.of(agent, file))
        if not any(route.spans or route.fate in ("duplicate", "waiting") for route in routes):
            yield Drop(file, None, reason)
