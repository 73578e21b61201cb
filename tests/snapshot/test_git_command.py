"""The git processes that stay running to answer questions."""

import os

from loadlint.snapshot.git.command import GitCommand
from support import RULES


def test_a_git_that_ends_before_it_is_asked_ignores_nothing(repo, monkeypatch):
    spawn = GitCommand._spawn

    def spawn_and_wait(*args, **options):
        process = spawn(*args, **options)
        process.wait()  # `check-ignore` ends at once without a work tree
        return process

    monkeypatch.setattr(GitCommand, "_spawn", spawn_and_wait)
    repo.commit({"AGENTS.md": RULES})
    git = GitCommand(str(repo.root / ".git"), os.environ)
    assert git.ignores("page.md") is False
    git.close()
