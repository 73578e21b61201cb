from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.rule import Group, Problem
from loadlint.text import markdown
from loadlint.text.split_pages import pointers
from loadlint_rules._references.places import readings

SUMMARY = "A section was moved to a page that is not in the repository"
SEVERITY = "error"


def check(project: Project) -> Iterator[Problem]:
    for file in project.texts:
        for span in pointers(file.content):
            paths = list(readings(file, markdown.path_and_anchor(file.content.slice(span))[0]))
            if not paths or any(project.look(path).kind != "missing" for path in paths):
                continue
            add = "git add -f" if project.tree.ignores_here(paths[0]) else "git add"
            yield Problem(
                file,
                span,
                f"no agent gets this section: its page {paths[0]} is not in the repository",
                f"stage the page with `{add}`, or put its text back here",
                project.readers(file),
                matched=paths[0],
                group=Group.sharing(f"stage each page with `{add}`, or put its text back"),
                certain=True,
            )
