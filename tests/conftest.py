import os
import shutil
import sys
from pathlib import Path

import pytest

from conformance.cases import git_environment
from support import ROOT, Repo


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """Tests may run inside a git hook or a GitHub job, whose variables must not leak in."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "NO_COLOR")):
            monkeypatch.delenv(name)
    for name, value in git_environment().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("LOADLINT_DEBUG", "1")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A git repository with one commit of the project as it is on disk."""
    copy = Repo.create(tmp_path_factory.mktemp("published") / "loadlint")
    for folder in ("lint", "rules", "action"):
        shutil.copytree(ROOT / folder, copy.root / folder, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(ROOT / name, copy.root)
    return copy.commit({})
