"""Render the verdicts of `lint verify` as text."""

import json
from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.text.phrases import and_list, count
from loadlint.verify.agent_run import Verdict
from loadlint.verify.lines import Mismatch

MOST_FILES, MOST_LINES, LINE_WIDTH = 10, 5, 66


def paragraph(text: str, style: Style, indent: str = "") -> str:
    return defuse("\n".join(style.wrap(printable(text), indent, indent + "  "))) + "\n"


def render(agent: Agent, verdict: Verdict, style: Style) -> str:
    name = f"{agent.title} {verdict.version}"
    if verdict.differences:
        differs = style.paint("differs", "red", "bold")
        parts = [f"{name} {differs} from the model of {verdict.modelled}\n"]
    else:
        amount = f"{count(verdict.lines, 'line')} from {count(verdict.files, 'file')}"
        what = amount if verdict.files else "it receives no instructions here"
        parts = [f"{name} {style.paint('agrees', 'green')}: {what}\n"]
    for difference in verdict.differences[:MOST_FILES]:
        parts += _difference(difference, style)
    parts += (paragraph(note, style, "  ") for note in _notes(agent, verdict))
    if verdict.differences and verdict.case:
        # JSON reads the escape back, and a CI runner no longer sees its command.
        parts.append(json.dumps(verdict.case).replace("##[", "##\\u005b") + "\n")
    return "".join(parts)


def _difference(difference: Mismatch, style: Style) -> Iterator[str]:
    first = difference.lines[0].number
    last = difference.lines[-1].number
    place = f"{difference.path}:{first}" + (f"-{last}" if last > first else "")
    amount = count(len(difference.lines), "line")
    yield paragraph(f"{place}: {amount} {difference.verdict}", style, "  ")
    for number, text, _ in difference.lines[:MOST_LINES]:
        shown = printable(text)
        shown = shown if len(shown) <= LINE_WIDTH else shown[: LINE_WIDTH - 3] + "..."
        yield f"{style.paint(f'{number:>8} |', 'dim')} {shown}\n"
    if len(difference.lines) > MOST_LINES:
        yield f"{style.paint('... |'.rjust(10), 'dim')}\n"


def _notes(agent: Agent, verdict: Verdict) -> Iterator[str]:
    if (more := len(verdict.differences) - MOST_FILES) > 0:
        yield f"and {count(more, 'more difference')}"
    if verdict.left_out:
        files = and_list(verdict.left_out)
        yield f"not compared, since the file or the setting that names it was not copied: {files}"
    if verdict.older_loader:
        yield (
            f"`lint check` assumes another version; set {agent.name}.version to "
            f'"{verdict.older_loader}" in .loadlint.yaml'
        )
    if verdict.differences and verdict.case:
        yield "please report this case; it holds your paths, and markers in place of your text:"
    elif verdict.differences:
        yield "there is no case to report, since the difference ends when markers replace your text"
