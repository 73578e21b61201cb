from collections.abc import Iterator
from itertools import chain

from loadlint.losses.cut import Cut, cuts
from loadlint.project.project import Project
from loadlint.rule import Group, Problem, Related
from loadlint.text.content import BOM, Span, length
from loadlint.text.phrases import count, describe_lines, launched_in, weight

SUMMARY = "An agent cuts a file, or a chain of files, at its size limit"
SEVERITY = "error"
EXPLAINS = ["cut"]


def check(project: Project) -> Iterator[Problem]:
    found = {agent.name: list(cuts(project.runs_of(agent))) for agent in project.agents}
    yield from map(_problem, chain(*found.values()))
    for agent in project.agents:
        starved = {path for cut in found[agent.name] for path in cut.starved}
        for cut in cuts(project.exempt_runs(agent)):
            if agent.settings.exempt and cut.file.real not in starved:
                yield _problem(cut)._replace(
                    message=f"{_message(cut)}, {agent.settings.exempt[0]}",
                    max_severity="note",
                )
    for agent in project.unlikely_agents:
        yield from map(_if_anyone_runs_it, cuts(project.runs_of(agent)))


def _if_anyone_runs_it(cut: Cut) -> Problem:
    """Report a cut by an unlikely agent. The help only asks whether anyone uses that agent."""
    agent, (limit, unit, *_) = cut.run.agent, cut.overflow
    action = f"if you use {agent.title}, run `lint --agent {agent.name}`; if not, run `lint init`"
    problem = _problem(cut)._replace(
        help=action, related=(), assumption="", group=Group.sharing(action)
    )
    size = len(cut.file.content.text.removeprefix(BOM).replace("\r\n", "\n"))
    if size <= limit:
        return problem._replace(max_severity="note")
    message = f"this file has {size:,} {unit}, and {agent.title} cuts at {limit:,}"
    return problem._replace(message=message, max_severity="warning")


def _problem(cut: Cut) -> Problem:
    """Report a cut. Where `lint split` can end it, the help is later replaced with that."""
    spans = cut.spans
    return Problem(
        cut.file,
        Span(spans[0].start, spans[-1].end),
        _message(cut),
        f"move {_excess(cut)} to linked pages",
        (cut.run.agent.name,),
        tuple(_related(cut)),
        loss=sum(weight(file.content, lost) for file, lost, _ in cut.starved.values()),
        lost=tuple((file, lost) for file, lost, _ in cut.starved.values()),
        group=Group.sharing("move text to linked pages, until each of these files fits"),
        assumption=cut.overflow.advice,
        spreads_to=tuple(path for path in cut.starved if path != cut.file.real),
    )


def _message(cut: Cut) -> str:
    content, spans, folder = cut.file.content, cut.spans, cut.run.launch.folder
    is_whole = length(spans) >= length([content.trim(content.whole)])
    what = "this whole file" if is_whole else describe_lines(content, spans)
    message = f"{cut.run.agent.title} drops {what}"
    if others := [path for path in cut.lost if path != cut.file.real]:
        message += f" and text of {count(len(others), 'more file') if others[1:] else others[0]}"
    if cut.overflow.when != "start-up":
        return f"{message} when a read brings the file in"
    return f"{message} {launched_in([folder])}" if folder else message


def _excess(cut: Cut) -> str:
    """Say how much must move. The worst launch decides, or the folders below would stay cut."""
    worst = max((overflow for _, overflow in cut.others), key=lambda overflow: overflow.excess)
    return count(worst.excess, worst.unit)


def _related(cut: Cut) -> Iterator[Related]:
    overflow = cut.overflow
    for file, size in sorted(overflow.shares, key=lambda share: -share[1]):
        if file.real not in cut.starved:
            yield Related(file.real, 1, f"takes {size:,} of the {overflow.limit:,} {overflow.unit}")
    for path, (file, spans, run) in cut.starved.items():
        if path != cut.file.real:
            first, last = file.content.line_range(Span(spans[0].start, spans[-1].end))
            where = launched_in([run.launch.folder])
            yield Related(path, first, f"loses lines {first}-{last} too, {where}")
    later = next((each for _, each in cut.others if each.when != "start-up"), None)
    if later and overflow.when == "start-up":
        message = f"on a later read it is cut at {later.limit:,} {later.unit}"
        yield Related(cut.file.real, 1, message)
