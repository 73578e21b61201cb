"""Each slip in a glob gets the smallest correction that makes it match."""

import pytest

from support import RULES

SOURCES = {"src/a.ts": "", "src/deep/b.ts": "", "src/deep/c.py": "", "api/lib/d.go": ""}


def scope_findings(repo, globs):
    rule = f"---\nglobs: {globs}\n---\n{RULES}"
    repo.stage(SOURCES | {".cursor/rules/a.mdc": rule})
    return [f for f in repo.findings(notes=True) if f["rule"] == "bad-scope"]


@pytest.mark.parametrize(
    ("glob", "why", "correction"),
    [
        ("src\\deep\\*.ts", "a glob has forward slashes, and none at its start", "src/deep/*.ts"),
        ("SRC/*.ts", "the letter case differs", "src/*.ts"),
        (".py", "it names a file, not an ending", "**/*.py"),
        ("src/**.py", "`**` crosses folders only before a slash", "src/**/*.py"),
        ("**.py", "`**` crosses folders only before a slash", "**/*.py"),
        ("src/deep", "it names a folder, not the files in it", "src/deep/**"),
        ("src/deep/", "it names a folder, not the files in it", "src/deep/**"),
        ("src/*.py", "it leaves out the folders below src/", "src/**/*.py"),
        ("deep/*.py", "it is relative to the root folder", "**/deep/*.py"),
        ("*.py", "it covers the root folder only", "**/*.py"),
    ],
)
def test_a_slip_is_named_and_its_correction_matches(repo, glob, why, correction):
    (finding,) = scope_findings(repo, glob)
    assert finding["help"] == f"{why}; write `{correction}`"
    assert scope_findings(repo, correction) == []


def test_a_glob_with_no_near_miss_is_a_note(repo):
    (finding,) = scope_findings(repo, "**/*.rs")
    assert finding["severity"] == "note"
    assert finding["message"].startswith("`**/*.rs` matches no file yet")
