from collections.abc import Iterator

from loadlint.project.project import Project, agents_of
from loadlint.remedies.places import untrack
from loadlint.remedies.remedy import Fix
from loadlint.rule import Problem
from loadlint.text.phrases import and_list, subject
from loadlint_rules._files import all_of, never_loaded, paths_of

SUMMARY = "A personal CLAUDE.local.md is committed"
SEVERITY = "error"
EXPLAINS = ["switched-off"]


def check(project: Project) -> Iterator[Problem]:
    for file in project.with_role("personal"):
        if not project.tree.is_tracked(file.path):
            continue
        readers = agents_of(project.outcomes.at(file))
        shared = readers[0].main.pattern if readers else "the shared file"
        hidden = paths_of(project.outcomes.losing_to(file))
        message = "this personal file is committed"
        if readers:
            message = f"{subject(readers, 'loads', 'load')} this personal file for everyone"
        if hidden:
            message += f", in place of {and_list(hidden)}"
            shared = hidden[0]
        yield Problem(
            file,
            all_of(file),
            message,
            untrack(file, shared),
            project.readers(file),
            never_loaded(hidden),
            fix=Fix(f"git-ignore {file.path}", untrack=file.path),
        )
