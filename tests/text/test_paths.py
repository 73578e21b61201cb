"""Paths from git are spelled as those from the disk."""

import os
import sys

import pytest

from support import RULES

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere names are always UTF-8")
def test_a_link_finds_its_target_whatever_the_locale(repo):
    os.symlink("règles.md", repo.root / "AGENTS.md")
    repo.stage({"règles.md": RULES}).git("add", "AGENTS.md")
    assert repo.run("lint", "--agent", "codex", **ASCII).code == 0
