from collections.abc import Iterator

from loadlint.project.project import Project, agents_of, names
from loadlint.remedies.remedy import FIX, Fix
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Edit
from loadlint.text.phrases import and_list, subject
from loadlint_rules._files import all_of, never_loaded, paths_of

SUMMARY = "An empty AGENTS.override.md hides AGENTS.md and sends nothing"
SEVERITY = "error"
EXPLAINS = ["hidden"]


def check(project: Project) -> Iterator[Problem]:
    for file in project.with_role("override"):
        if not file.content.blank or not (readers := agents_of(project.outcomes.at(file))):
            continue
        hidden = project.outcomes.losing_to(file)
        losers, paths = agents_of(hidden), paths_of(hidden)
        message = f"this blank override can hide any {readers[0].main.pattern} beside it"
        if losers:
            message = f"{subject(losers, 'loses', 'lose')} {and_list(paths)}: this blank file wins"
        yield Problem(
            file,
            all_of(file),
            message,
            f"{FIX} delete {file.path}",
            names(losers or readers),
            never_loaded(paths),
            fix=Fix(f"remove {file.path}", (Edit(file.path),)),
            group=Group.sharing(f"{FIX} delete these overrides"),
        )
