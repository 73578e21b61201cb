from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.project.skills import over_budget
from loadlint.rule import Problem, Related
from loadlint.text.phrases import count, launched_in

SUMMARY = "The names or descriptions of some skills do not fit an agent's listing"
SEVERITY = "warning"
MOST_PLACES = 5


def check(project: Project) -> Iterator[Problem]:
    for agent in project.agents:
        if not (overfull := over_budget(project, agent)):
            continue
        folder, losers, excess = overfull
        unlisted = [skill for skill in losers if not skill.listed]
        losers = unlisted or losers
        loss = "leaves out"
        if not unlisted:
            is_cut = any(skill.description for skill in losers)
            loss = f"{'cuts' if is_cut else 'drops'} the description of"
        where = f" {launched_in([folder])}" if folder else ""
        first, *others = losers
        yield Problem(
            first.file,
            first.file.content.line_span(1),
            f"{agent.title} {loss} {count(len(losers), 'skill')}{where}: its listing is full",
            excess.remedy,
            (agent.name,),
            tuple(Related(each.file.real, 1, "this one too") for each in others[:MOST_PLACES]),
            label=f"the listing exceeds its budget by {excess.size:,} {excess.unit}",
            matched=agent.name,
            stands_for_all=True,
            loss=len(losers),
            assumption=excess.assumption,
        )
