"""`lint map` for a terminal: 80 columns, and readable without colour."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.report.views.context import COLOURS, COLUMNS, hard_wrap, pad
from loadlint.text.phrases import and_list, count
from loadlint.text.width import width
from loadlint.views.map import STATES, Overview, SkillRow

LEAST_ROOM = 26  # columns kept for the path; agents that do not fit go into another table


class Cell(NamedTuple):
    text: str
    colour: str


Rows = Mapping[str, Mapping[str, Cell]]  # by label, then by agent
UNREAD = Cell(STATES["unread"][0], "dim")


def render_overview(overview: Overview, style: Style) -> str:
    if not overview.files and not overview.skills:
        return "No instruction files.\n"
    style = style._replace(columns=COLUMNS)
    blocks = [*_files(overview, style), *_skills(overview, style)]
    if unverified := [_heading(a) for a in overview.agents if not a.evidence.verified]:
        verb = "is" if len(unverified) == 1 else "are"
        note = f"{and_list(unverified, 20)} {verb} unverified: modelled from documentation"
        blocks.append(style.wrap(note, "", ""))
    if overview.files:
        blocks.append([style.paint("Heaviest launch folder", "bold"), *_weights(overview, style)])
    return defuse("\n\n".join(map("\n".join, blocks)) + "\n")


def _heading(agent: Agent) -> str:
    return agent.name if agent.evidence.verified else f"{agent.name}?"


def _files(overview: Overview, style: Style) -> Iterator[list[str]]:
    rows = {
        path: {name: Cell(STATES[s][0], COLOURS.get(s, "dim")) for name, s in row.items()}
        for path, row in overview.files.items()
    }
    if not rows:
        return
    for number, agents in enumerate(_bands(overview.agents)):
        is_read = (path for path in rows if any(rows[path][a.name] != UNREAD for a in agents))
        yield _table("", agents, {path: rows[path] for path in is_read} if number else rows, style)
    used = {state for row in overview.files.values() for state in row.values()}
    # No-break spaces keep a glyph and its meaning on one line.
    meanings = (" ".join(STATES[state]).replace(" ", "\xa0") for state in STATES if state in used)
    yield [line.replace("\xa0", " ") for line in style.wrap("   ".join(meanings), "", "")]


def _skills(overview: Overview, style: Style) -> Iterator[list[str]]:
    def cells(row: SkillRow) -> dict[str, Cell]:
        colours = {0: "dim", row.total: "green"}
        numbers = {name: number or 0 for name, number in row.listed.items()}
        return {name: Cell(str(n), colours.get(n, "yellow")) for name, n in numbers.items()}

    agents = [agent for agent in overview.agents if agent.skills.searches]
    rows = {f"{path} ({count(r.total, r.kind)})": cells(r) for path, r in overview.skills.items()}
    if rows:
        yield from (_table("Listed", band, rows, style) for band in _bands(agents))


def _bands(agents: Sequence[Agent]) -> Iterator[list[Agent]]:
    band: list[Agent] = []
    for agent in agents:
        if len(" ".join(map(_heading, [*band, agent]))) >= COLUMNS - LEAST_ROOM:
            yield band
            band = []
        band.append(agent)
    if band:
        yield band


def _table(title: str, agents: Sequence[Agent], rows: Rows, style: Style) -> list[str]:
    heading = " ".join(map(_heading, agents))
    labels = [printable(label) for label in rows]
    room = min(COLUMNS - len(heading) - 1, max(map(width, [title, *labels])) + 1)
    lines = [style.paint(f"{title:<{room}} {heading}", "bold")]
    for label, row in zip(labels, rows.values(), strict=True):
        *head, last = [label] if width(label) <= room else [*hard_wrap(label, COLUMNS), ""]
        cells = (
            style.paint(row[agent.name].text.center(len(_heading(agent))), row[agent.name].colour)
            for agent in agents
        )
        lines += [*head, f"{pad(last, room)} {' '.join(cells)}".rstrip()]
    return lines


def _weights(overview: Overview, style: Style) -> Iterator[str]:
    room = max(len(agent.name) for agent in overview.agents) + 1
    for name, (folder, size) in overview.heaviest.items():
        label = f"  {name:<{room}}{f'~{size:,}':>8} tokens  "
        yield from style.wrap(printable(folder), label, " " * len(label))
