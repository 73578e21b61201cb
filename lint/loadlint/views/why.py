"""For each agent: does a file or a line arrive, and if not, why, and what would bring it in."""

from collections.abc import Iterable
from typing import NamedTuple

from loadlint.errors import LoadlintError
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Delivery, Launch
from loadlint.project.arrival import in_words
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Span
from loadlint.text.phrases import count, describe_lines, listing
from loadlint.views.why_help import help_for
from loadlint.views.why_query import Inquiry
from loadlint.views.why_skills import as_skill

LEFT_OUT = {"comment": "its comments", "front-matter": "its front matter", "import": "its @ words"}


class Answer(NamedTuple):
    agent: Agent
    arrives: bool
    reason: str  # a sentence that begins with the agent's title and a verb
    help: str | None


def why(
    project: Project, agents: Iterable[Agent], launch: Launch, file: Node, line: int | None = None
) -> list[Answer]:
    """Raises `LoadlintError` where there is no text to ask about."""
    span = _asked_about(project.environment.show(file.path), file, line)
    return [_answer(Inquiry(project, agent, launch, file, span)) for agent in agents]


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


def _answer(inquiry: Inquiry) -> Answer:
    agent = inquiry.agent
    if inquiry.delivery:
        return Answer(agent, True, _arrival(inquiry, inquiry.delivery), None)
    if not inquiry.plan.failure and (verdict := as_skill(inquiry)):
        return Answer(agent, *verdict)
    if inquiry.twins:
        show = inquiry.project.environment.show
        others = listing(dict.fromkeys(show(each.file.path) for each in inquiry.twins))
        return Answer(agent, True, f"{agent.title} gets the same text from {others}.", None)
    return Answer(agent, False, _loss(inquiry), help_for(inquiry))


def _arrival(inquiry: Inquiry, delivery: Delivery) -> str:
    show = inquiry.project.environment.show
    words = ["gets it at start-up" if delivery.when == "start-up" else "gets it after the read"]
    if delivery.importer:
        words.append(f"imported by {show(delivery.importer.path)}")
    elif delivery.file.path != inquiry.file.path:
        words.append(f"as {show(delivery.file.path)}")
    causes = dict.fromkeys(each.reason.cause for each in delivery.omitted if not inquiry.line)
    if causes:
        words.append(f"without {listing(LEFT_OUT.get(cause, 'some text') for cause in causes)}")
    return f"{inquiry.agent.title} {', '.join(words)}."


def _loss(inquiry: Inquiry) -> str:
    show, (reason, file, *_) = inquiry.project.environment.show, inquiry.obstacle
    clause, what = in_words(reason, show), "it"
    if reason.cause == "cut":
        limits = (o for o in inquiry.plan.overflows if file.real in {f.real for f in o.losers})
        if limit := next(limits, None):
            clause = f"it cuts the text at its limit of {count(limit.limit, limit.unit)}"
    if file is not inquiry.file:
        clause = f"it comes by way of {show(file.path)}, and {clause}"
    elif sent := next((each for each in inquiry.met(file) if each.spans), None):
        if not inquiry.line:
            what = describe_lines(file.content, list(map(file.content.trim, sent.lost)))
        elif any(
            start < inquiry.line.end and inquiry.line.start < end for start, end in sent.spans
        ):
            what = "all of it"
    return f"{inquiry.agent.title} does not get {what}: {clause}."
