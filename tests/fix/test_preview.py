"""The proof holds for any edit, not only for those that today's rules offer."""

import pytest

from loadlint.fix.choose import ChosenFixes, accept
from loadlint.fix.preview import Preview
from loadlint.remedies.remedy import Fix
from loadlint.snapshot.node import Edit
from loadlint.workspace import open_project, open_source
from support import OTHER, RULES

SCOPED = "---\npaths: [src/**]\n---\n"


@pytest.mark.parametrize(
    ("files", "edit", "reason"),
    [
        ({"a.md": RULES}, Edit("CLAUDE.md", f"@a.md\n{RULES}".encode()), "twice"),
        ({}, Edit("CLAUDE.md", b"# Shop\n"), "would lose text of CLAUDE.md"),
        ({"a.md": OTHER}, Edit("CLAUDE.md", link="a.md"), "would lose text of CLAUDE.md"),
        (
            {".claude/rules/a.md": SCOPED + OTHER, "src/a": ""},
            Edit(".claude/rules/a.md", OTHER.encode()),
            "would get text of .claude/rules/a.md",
        ),
    ],
    ids=["doubles", "drops", "replaces", "widens"],
)
def test_a_harmful_edit_is_refused(repo, files, edit, reason):
    fix = Fix("edit", (edit,))
    with open_source(repo.stage({"CLAUDE.md": RULES} | files).root) as source:
        start = Preview(open_project(source, ["claude"], None), rules=())
        choice = accept(ChosenFixes([], {}, start), [fix])
    assert choice.accepted == []
    assert reason in choice.refused[fix]
