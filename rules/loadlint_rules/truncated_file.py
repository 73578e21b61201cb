import math
from collections.abc import Iterable, Iterator, Sequence

from loadlint.rule import (
    Agent,
    Cut,
    Group,
    Problem,
    Project,
    Related,
    Span,
    count,
    cuts,
    describe_lines,
    launched_in,
    length,
    names,
    weight,
)

SUMMARY = "An agent cuts a file, or a chain of files, at its size limit"
SEVERITY = "error"


def check(project: Project) -> Iterator[Problem]:
    found = [(agent, list(cuts(project.runs_of(agent)))) for agent in project.agents]
    cutting = [agent for agent, its_cuts in found if its_cuts]
    commands = {agent.name: _command(project, agent, cutting) for agent in project.agents}
    groups = _groups((cut for _, its_cuts in found for cut in its_cuts), commands)
    for agent, its_cuts in found:
        command = commands[agent.name]
        largest = max(map(_size, its_cuts), default=0)
        starved = {path for cut in its_cuts for path in cut.starved}
        for cut in its_cuts:
            problem = _problem(cut, command)._replace(
                ceiling=project.ceiling_for(agent), group=groups[command]
            )
            yield problem if problem.ceiling == "error" else _sparing_others(problem, cut, largest)
        for cut in cuts(project.exempt_runs(agent)):
            if agent.settings.exempt and cut.file.real not in starved:
                # The planner plans for the committed settings, under which nothing is cut.
                yield _problem(cut, command)._replace(
                    message=f"{_message(cut)}, {agent.settings.exempt[0]}",
                    help=f"move {_excess(cut)} to linked pages",
                    ceiling="note",
                )


def _command(project: Project, agent: Agent, cutting: list[Agent]) -> str:
    return " --agent ".join(["lint split", *_agents_to_name(project, agent, cutting)])


def _agents_to_name(project: Project, agent: Agent, cutting: list[Agent]) -> Sequence[str]:
    """Return the agents that `lint split` must be told, where its default would not do."""
    if project.chosen != project.config.agents:
        return project.chosen or ()
    # Far more text would move for an agent with a tight cap that perhaps nobody here runs.
    firm = [each for each in cutting if project.ceiling_for(each) == "error"]
    return names(firm) if agent in firm and firm != cutting else ()


def _problem(cut: Cut, command: str) -> Problem:
    spans = _lost(cut)
    return Problem(
        cut.file,
        Span(spans[0].start, spans[-1].end),
        _message(cut),
        f"run `{command}` to move {_excess(cut)} to linked pages",
        (cut.run.agent.name,),
        tuple(_related(cut)),
        loss=sum(weight(file.content, lost) for file, lost, _ in cut.starved.values()),
        assumption=cut.overflow.advice,
        spreads_to=tuple(path for path in cut.starved if path != cut.file.real),
    )


def _groups(found: Iterable[Cut], commands: dict[str, str]) -> dict[str, Group]:
    """Return one for each command. Launches share files, so only its plan knows the total."""
    ended: dict[str, list[Cut]] = {}
    for cut in found:
        ended.setdefault(commands[cut.run.agent.name], []).append(cut)
    return {
        command: Group.sharing(
            f"run `{command}` to see what must move to linked pages: {_excess(*its_cuts)} or more"
        )
        for command, its_cuts in ended.items()
    }


def _sparing_others(problem: Problem, cut: Cut, largest: int) -> Problem:
    """Text should not leave every agent's prompt for the sake of one that is only assumed."""
    if not (raising := cut.overflow.raising):
        return problem
    rest = "`lint split` would take {} from every agent"
    if not all(overflow.raising for _, overflow in cut.others):
        rest = f"then run `lint split --agent {cut.run.agent.name}` for the cut on a later read"
    return problem._replace(
        help=f"{raising(_size(cut))}; {rest.format(_excess(cut))}",
        group=Group.sharing(f"{raising(largest)}; {rest.format('text')}"),
    )


def _size(cut: Cut) -> int:
    """Return a limit, in whole thousands, that every launch would fit."""
    return max(math.ceil((each.limit + each.excess) / 1000) * 1000 for _, each in cut.others)


def _lost(cut: Cut) -> list[Span]:
    return [cut.file.content.trim(span) for span in cut.lost[cut.file.real][1]]


def _message(cut: Cut) -> str:
    content, spans, folder = cut.file.content, _lost(cut), cut.run.launch.folder
    is_whole = length(spans) >= length([content.trim(content.whole)])
    what = "this whole file" if is_whole else describe_lines(content, spans)
    message = f"{cut.run.agent.title} drops {what}"
    if others := [path for path in cut.lost if path != cut.file.real]:
        message += f" and text of {count(len(others), 'more file') if others[1:] else others[0]}"
    if cut.overflow.when != "start-up":
        return f"{message} when a read brings the file in"
    return f"{message} {launched_in([folder])}" if folder else message


def _excess(*ended: Cut) -> str:
    """The launch that needs the most decides, or the folders below would stay cut."""
    overflows = (overflow for cut in ended for _, overflow in cut.others)
    worst = max(overflows, key=lambda overflow: overflow.excess)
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
    if overflow.when == "start-up":
        for _, other in [pair for pair in cut.others if pair[1].when != "start-up"][:1]:
            yield Related(
                cut.file.real, 1, f"on a later read it is cut at {other.limit:,} {other.unit}"
            )
