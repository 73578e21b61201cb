"""A harm names the files by which the edit to blame is found."""

import pytest

from loadlint.fix.preview import Preview, harms_of_fixes
from loadlint.snapshot.node import Edit
from loadlint.workspace import open_project, open_source
from support import OTHER, RULES


@pytest.mark.parametrize(
    ("files", "edit", "words"),
    [
        (
            {"AGENTS.md": RULES},
            Edit("AGENTS.override.md", OTHER.encode()),
            "Codex would lose text of AGENTS.md",
        ),
        (
            {"CLAUDE.md": RULES, "docs/a.md": RULES},
            Edit("CLAUDE.md", f"{RULES}\n@docs/a.md\n".encode()),
            "Claude Code would get text of docs/a.md twice",
        ),
    ],
    ids=["hides", "imports"],
)
def test_a_harm_to_one_file_points_at_the_edit_of_another(repo, files, edit, words):
    with open_source(repo.stage(files).root) as source:
        before = Preview(open_project(source, [], None), rules=())
        harms = dict(harms_of_fixes(before, before.then([edit]), [edit]))
    assert edit.path in harms[words]
