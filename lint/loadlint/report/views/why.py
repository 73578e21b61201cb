"""`lint why` as text and JSON."""

from collections import defaultdict
from collections.abc import Sequence

from loadlint.report.escape import defuse, printable
from loadlint.report.findings import json
from loadlint.report.style import Style
from loadlint.text.phrases import subject
from loadlint.views.why import Answer

MARKS = {True: ("yes", "green"), False: ("no", "red"), None: ("unknown", "yellow")}
PLURALS = {"gets": "get", "does": "do", "lists": "list"}


def folded(answers: Sequence[Answer]) -> list[tuple[bool | None, str, str | None]]:
    """Return whether it arrives, the reason and the help, once for the agents that share them."""
    alike = defaultdict(list)
    for agent, arrives, reason, help in sorted(answers, key=lambda each: not each.arrives):
        verb, _, rest = reason.removeprefix(agent.title + " ").partition(" ")
        alike[arrives, verb, rest, help].append(agent)
    return [
        (arrives, f"{subject(agents, verb, PLURALS.get(verb, verb))} {rest}", help)
        for (arrives, verb, rest, help), agents in alike.items()
    ]


def as_text(question: str, answers: Sequence[Answer], style: Style) -> str:
    lines = style.wrap(printable(question), "", "  ", "bold")
    room = max(len("yes"), *(len(MARKS[each.arrives][0]) for each in answers))
    indent = " " * (room + 4)
    for arrives, reason, help in folded(answers):
        word, colour = MARKS[arrives]
        mark = style.paint(word.ljust(room), colour)
        first, *rest = style.wrap(printable(reason), indent, indent)
        lines += [f"  {mark}  {first.lstrip()}", *rest]
        if help:
            lines += style.wrap(printable(help), indent + "help: ", indent + "  ")
    return defuse("\n".join(lines) + "\n")


def as_json(answers: Sequence[Answer]) -> str:
    agents = [
        {"agent": agent.name, "arrives": arrives, "reason": reason, "help": help}
        for agent, arrives, reason, help in answers
    ]
    return json.dump({"version": json.VERSION, "agents": agents})
