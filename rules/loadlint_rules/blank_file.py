from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.project.project import Project, agents_of
from loadlint.project.readers import declaration, instructed_folder, known_readers
from loadlint.remedies.guides import rivals, survivor, unite, with_those_above
from loadlint.remedies.remedy import Remedy
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.phrases import and_list, subject
from loadlint_rules._files import all_of, never_loaded, paths_of

SUMMARY = "An instruction file is blank, and may still hide another"
SEVERITY = "warning"
EXPLAINS = ["hidden", "switched-off", "blank"]
ALL_BLANK = Group("no agent gets anything from", "blank file", "", "delete the blank files")


def check(project: Project) -> Iterator[Problem]:
    blank = [file for file in project.candidates if file.is_file and file.content.blank]
    paths = {file.path for file in blank}
    # Deleting one of these would break a link or an import.
    wanted = {file.real for file in blank if file.real != file.path}
    deliveries = (each.delivery for each in project.outcomes.with_fate("blank"))
    wanted |= {each.file.real for each in deliveries if each.importer}
    starved = _left_without(project, blank)
    for file in blank:
        hidden = project.outcomes.losing_to(file)
        repeats = file.real != file.path and file.real in paths and not hidden
        if project.role_of(file) == "override" or repeats:
            continue
        message = "this file is blank, so no agent gets anything from it"
        if hidden:
            losers = subject(agents_of(hidden), "loses", "lose")
            message = f"{losers} {and_list(paths_of(hidden))}: this blank file wins"
        is_named = file.path in wanted or not known_readers(file.path)
        remedy = "write its text; another file names it" if is_named else "delete the file"
        group = None if hidden or is_named else ALL_BLANK
        if not is_named and (replacing := _replacing(project, file)):
            remedy, group = replacing.help, None
        elif group and (left := [agent for agent in known_readers(file.path) if agent in starved]):
            why = f"; {subject(left, 'has', 'have')} no other instructions"
            remedy, group = f"write its text{why}", group._replace(help=f"write their text{why}")
        yield Problem(
            file,
            all_of(file),
            message,
            remedy,
            project.readers(file),
            never_loaded(paths_of(hidden)),
            group=group,
            certain=not hidden,
        )


def _replacing(project: Project, blank: Node) -> Remedy | None:
    """Return a remedy where deleting the file would not bring its readers the folder's text."""
    kept = survivor(project, instructed_folder(blank.path))
    if not kept or project.role_of(blank) != "instructions":
        return None
    readers = agents_of(project.outcomes.at(blank))
    others = rivals(project, blank.path) if project.outcomes.losing_to(blank) else []
    is_off = any(each.delivery.fate == "switched-off" for each in project.outcomes.at(kept))
    if is_off or not all(declaration(agent, kept.path) for agent in readers):
        return unite(project, blank, *others)
    plain = Remedy(f"delete {blank.path}")
    remedy = plain.then(unite(project, *others)) if others else plain
    remedy = with_those_above(project, blank, remedy)
    return None if remedy is plain else remedy


def _left_without(project: Project, blank: list[Node]) -> list[Agent]:
    """Return the agents for which deleting the files would only bring `unreached-agent`."""
    if len(blank) in (0, len(project.candidates)) or survivor(project, ""):
        return []
    starved = [
        agent
        for agent in project.agents
        if not any(each.spans for each in project.runs_of(agent)[0].plan.deliveries)
    ]
    if not starved:
        return []
    after = project.after(Edit(file.path) for file in blank)
    return [agent for agent in starved if not after.is_assumed(agent)]
