"""A commit hook's record of its last check never changes its answer."""

import random
import sys

import pytest

from support import ATTACK, OTHER, RULES, Repo, link

# It runs both ways, and notes whether the hook's way imported pygit2.
HOOK = """#!/bin/sh
CI=1 lint {flags} >"$SEEN/full" 2>&1; echo $? >>"$SEEN/full"
{python} -X importtime -m loadlint {flags} >"$SEEN/out" 2>"$SEEN/err"; status=$?
{{ cat "$SEEN/out"; grep -v '^import time' "$SEEN/err"; echo $status; }} >"$SEEN/hook"
exit $status
"""
START = {
    "AGENTS.md": RULES
    + "- Read `src/b.py` and [the notes](docs/notes.md), and run `make frost`.\n",
    "CLAUDE.md": link("AGENTS.md"),
    "Makefile": "frost:\n\ttrue\n",
    "docs/notes.md": OTHER,
    "src/a.py": "a = 0\n",
    "src/b.py": "b = 0\n",
}
CHANGES = [
    {"docs/notes.md": ATTACK},
    {"docs/notes.md": OTHER},
    {"docs/notes.md": None},
    {"src/b.py": None},
    {"src/b.py": "b = 1\n"},
    {"Makefile": "thaw:\n\ttrue\n"},
    {"AGENTS.override.md": ""},
    {"AGENTS.override.md": None},
    {".loadlint.yaml": "rules: {prompt-injection: 'off'}\n"},
    {".loadlint.json": "{}"},
]


class Hooked:
    def __init__(self, repo, seen, flags):
        self.repo, self.seen, self.edits = repo.commit(START), seen, 0
        hook = repo.root / ".git/hooks/pre-commit"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(HOOK.format(flags=flags, python=sys.executable))
        hook.chmod(0o755)

    def edit(self):
        self.edits += 1
        return {"src/a.py": f"a = {self.edits}\n"}

    def commit(self, files=None, *flags):
        """Commit, require the two answers to be equal, and say whether the record gave one."""
        (self.repo.write if "-a" in flags else self.repo.stage)(files or self.edit())
        self.repo.run("git", "commit", "-qm", "x", "--allow-empty", *flags, SEEN=self.seen)
        full, hook = ((self.seen / name).read_text() for name in ("full", "hook"))
        assert sorted(hook.splitlines()) == sorted(full.splitlines())
        return "pygit2" not in (self.seen / "err").read_text()


@pytest.fixture
def hooked(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    return lambda flags="--since HEAD": Hooked(repo, tmp_path, flags)


@pytest.mark.parametrize("seed", range(6))
def test_the_hook_answers_as_a_full_check_does(hooked, seed):
    chance, project = random.Random(seed), hooked("--since HEAD" if seed % 2 else "")
    assert [project.commit(), project.commit()] == [False, True]
    for _ in range(5):
        change, way = (
            chance.choice(CHANGES),
            chance.choice(["", "", "--amend", "unchecked", "undone"]),
        )
        if way == "unchecked":
            project.repo.commit(change)
        else:
            project.commit(change | project.edit(), *filter(lambda flag: flag == "--amend", [way]))
        project.repo.git("reset", "-q", "--hard", "HEAD~" if way == "undone" else "HEAD")
        project.commit(None, *chance.choice([(), ("-a",)]))
        project.commit()


def test_only_an_edit_to_an_unread_file_takes_the_short_way(hooked):
    project = hooked()
    assert [project.commit(), project.commit(), project.commit(None, "-a")] == [False, True, True]
    assert not project.commit({"docs/notes.md": RULES})
    assert project.commit()
    assert not project.commit({"src/new.py": "c = 0\n"})
    project.repo.git("config", "core.autocrlf", "input")
    assert not project.commit()


def test_a_warning_is_given_again(hooked):
    project = hooked("")
    project.commit({"AGENTS.md": RULES + "- Read [this](docs/none.md).\n"})
    assert project.commit()
    assert "stale-link" in (project.seen / "hook").read_text()


@pytest.mark.parametrize("damage", ["cut", "folder"])
def test_a_damaged_or_unwritable_record_means_a_full_check(hooked, damage):
    project = hooked()
    project.commit()
    record = project.repo.root / ".git/loadlint-record"
    data = record.read_bytes()
    record.unlink()
    record.write_bytes(data[:-9]) if damage == "cut" else record.mkdir()
    assert not project.commit()
    assert [path.name for path in record.parent.glob("loadlint*")] == [record.name]


def test_a_linked_worktree_has_its_own_record(hooked, tmp_path):
    project = hooked()
    project.commit()
    project.repo.git("worktree", "add", "-q", tmp_path / "other")
    project.repo = Repo(tmp_path / "other")
    assert [project.commit(), project.commit()] == [False, True]


def test_a_merge_gets_a_full_check(hooked):
    project = hooked()
    project.repo.git("switch", "-qc", "side")
    project.repo.commit({"src/b.py": "b = 2\n"}).git("switch", "-q", "main")
    project.commit()
    project.repo.git("merge", "-q", "--no-commit", "side")
    assert not project.commit()


def test_no_record_is_kept_outside_a_hook_or_in_ci(repo):
    repo.commit(START).stage({"src/a.py": "a = 1\n"})
    assert repo.run("lint").code == repo.run("lint", CI=1, GIT_INDEX_FILE=".git/index").code == 0
    assert not (repo.root / ".git/loadlint-record").exists()
