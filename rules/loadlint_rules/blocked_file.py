import re
from collections.abc import Iterator

from loadlint.errors import Severity
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcomes
from loadlint.rule import Group, Problem, Related
from loadlint.text.content import Content, Span
from loadlint.text.phrases import quote
from loadlint_rules._files import dropped

SUMMARY = "An agent's own scanner withholds a whole file"
SEVERITY = "error"
EXPLAINS = ["blocked"]

JOINERS = "\u200c\u200d"
MOST_EXAMPLES = 10  # lines; with more, the file itself is written in that script


def check(project: Project) -> Iterator[Problem]:
    yield from dropped(project, "blocked")
    yield from _blocked(project.outcomes, "error")
    yield from _blocked(project.unlikely_outcomes, "note")


def _blocked(outcomes: FileOutcomes, max_severity: Severity) -> Iterator[Problem]:
    blocked = {
        (agent.name, delivery.file.real): (agent, delivery)
        for agent, delivery, _ in outcomes.with_fate("blocked")
        if delivery.triggers and delivery.reason and not delivery.reason.help
    }
    for agent, delivery in blocked.values():
        file, content = delivery.file, delivery.file.content
        first, *others = sorted(trigger.span for trigger in delivery.triggers)
        remedy = _remedy(content, first)
        more = ((content.line_of(span.start), _shown(content, span)) for span in others)
        yield Problem(
            file,
            first,
            f"{agent.title} refuses this whole file because of {_shown(content, first)}",
            remedy,
            (agent.name,),
            tuple(Related(file.real, line, f"also because of {words}") for line, words in more),
            # No trigger goes into `matched`: with one of two mended, the file is as lost as before.
            loss=len(delivery.triggers),
            max_severity=max_severity,
            group=Group.sharing(remedy),
        )


def _shown(content: Content, span: Span) -> str:
    words = content.slice(span)
    return f"U+{ord(words):04X}" if len(words) == 1 else quote(words)


def _remedy(content: Content, span: Span) -> str:
    words, before = content.slice(span), content.text[max(span.start - 1, 0) : span.start]
    if len(words) > 1:
        return "say it in other words; the scanner also flags quoted, fenced and negated text"
    if words not in JOINERS or before.isascii():
        return "remove every such character"
    if "\u0900" <= before <= "\u0dff":
        return "Indic spelling needs that character; move the examples to a linked page"
    if not "\u0600" <= before <= "\u06ff":
        return "that character joins emoji; write each such emoji as a plain one"
    if len(re.findall(f"{words}.*", content.text)) > MOST_EXAMPLES:
        return "Persian spelling needs that character; write each as &zwnj;, which renders the same"
    return "Persian spelling needs that character; move the examples to a linked page"
