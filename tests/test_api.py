"""The public Python names."""

import pytest

import loadlint
from support import OTHER, RULES


def test_check(repo):
    repo.commit({"AGENTS.md": RULES}).write({"AGENTS.override.md": ""})
    assert loadlint.check(repo.root).passed
    report = loadlint.check(repo.root, worktree=True, agents=["codex"], since="HEAD")
    (finding,) = report.findings
    assert not report.passed
    assert (finding.rule, finding.path, finding.line) == ("blank-override", "AGENTS.override.md", 1)
    assert (finding.agents, finding.new, finding.related[0].path) == (("codex",), True, "AGENTS.md")


def test_context(repo):
    repo.write({"AGENTS.md": RULES, "api/AGENTS.md": OTHER})
    (codex,) = loadlint.context(repo.root / "api", agents=["codex"])
    assert [file.path for file in codex.files] == ["AGENTS.md", "api/AGENTS.md"]
    assert codex.prompt == RULES + "\n\n" + OTHER


def test_failure_is_one_exception(repo):
    with pytest.raises(loadlint.LoadlintError, match="no such revision"):
        loadlint.check(repo.root, rev="nothing")
