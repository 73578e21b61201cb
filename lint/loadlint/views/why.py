"""For each agent: does a file or a line arrive, and if not, why, and what would bring it in."""

from collections.abc import Iterable
from typing import NamedTuple

from loadlint.errors import LoadlintError
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery, Launch
from loadlint.loading.skills.skill import SKILL_FILE
from loadlint.project.arrival import in_words
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Span
from loadlint.text.paths import name_of
from loadlint.text.phrases import and_list, count, describe_lines
from loadlint.views.why_help import help_for
from loadlint.views.why_query import WhyQuery
from loadlint.views.why_skills import as_skill, link_that_lists

LEFT_OUT = {"comment": "its comments", "front-matter": "its front matter", "import": "its @ words"}


class Answer(NamedTuple):
    """The answer of `lint why` for one agent."""

    agent: Agent
    arrives: bool | None  # None where loadlint cannot tell
    reason: str  # a sentence that begins with the agent's title and a verb
    help: str | None


def why(
    project: Project, agents: Iterable[Agent], launch: Launch, file: Node, line: int | None = None
) -> list[Answer]:
    """Answer for each agent. Raise `LoadlintError` if there is no text to ask about."""
    span = _asked_about(project.environment.show(file.path), file, line)
    return [_answer(WhyQuery(project, agent, launch, file, span)) for agent in agents]


def _asked_about(path: str, file: Node, line: int | None) -> Span | None:
    content = file.content
    if file.kind == "folder":
        raise LoadlintError(f"{path or '.'} is a folder; name a file, or use `lint context`")
    if not file.is_file and (line is not None or not file.is_broken_link):
        raise LoadlintError(f"{path} leads to no file that loadlint reads")
    if content.unreadable:
        raise LoadlintError(f"{path} cannot be read ({content.unreadable.replace('-', ' ')})")
    if line is None:
        return None
    last = content.line_of(len(content.text) - 1)
    if not 1 <= line <= last:
        raise LoadlintError(f"{path} has {count(last, 'line')}, so there is no line {line}")
    # A blank line shares the fate of the text that follows it, or else of the text before it.
    lines = content.lines(content.line_span(line).start)
    found = next(lines, None) or max(content.lines(), default=None)
    return found and found[0]


def _answer(query: WhyQuery) -> Answer:
    agent = query.agent
    if query.delivery:
        return Answer(agent, True, _arrival(query, query.delivery), None)
    if not query.plan.failure and (verdict := as_skill(query)):
        return Answer(agent, *verdict)
    if query.twins:
        show = query.project.environment.show
        others = and_list(dict.fromkeys(show(each.file.path) for each in query.twins))
        return Answer(agent, True, f"{agent.title} gets the same text from {others}.", None)
    if gap := query.gap_in_model:
        return Answer(agent, None, f"{agent.title} may or may not get it: {gap}.", None)
    if name_of(query.file.path) == SKILL_FILE and not query.plan.failure and agent.skills.searches:
        reason = f"{agent.title} does not list this skill: it does not search that folder."
        return Answer(agent, False, reason, link_that_lists(query))
    return Answer(agent, False, _loss(query), help_for(query))


def _arrival(query: WhyQuery, delivery: Delivery) -> str:
    show = query.project.environment.show
    words = ["gets it at start-up" if delivery.when == "start-up" else "gets it after the read"]
    if delivery.importer:
        words.append(f"imported by {show(delivery.importer.path)}")
    elif delivery.file.path != query.file.path:
        words.append(f"as {show(delivery.file.path)}")
    causes = dict.fromkeys(each.reason.cause for each in delivery.omitted if not query.line)
    if causes:
        words.append(f"without {and_list(LEFT_OUT.get(cause, 'some text') for cause in causes)}")
    return f"{query.agent.title} {', '.join(words)}."


def _loss(query: WhyQuery) -> str:
    show, (reason, file, *_) = query.project.environment.show, query.obstacle
    clause, what = in_words(reason, show), "it"
    if reason.cause == "cut":
        limits = (o for o in query.plan.overflows if file.real in {f.real for f in o.losers})
        if limit := next(limits, None):
            clause = f"it cuts the text at its limit of {count(limit.limit, limit.unit)}"
    if file is not query.file:
        clause = f"it comes by way of {show(file.path)}, and {clause}"
    elif sent := next((each for each in query.met(file) if each.spans), None):
        if not query.line:
            what = describe_lines(file.content, sent.lost_text)
        elif any(start < query.line.end and query.line.start < end for start, end in sent.spans):
            what = "all of it"
    return f"{query.agent.title} does not get {what}: {clause}."
