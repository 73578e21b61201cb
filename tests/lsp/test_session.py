"""A long session gives what a fresh check of the same text gives, and reads little."""

import gc
import random
import shutil

import pytest

from loadlint.checker.finding import Report
from loadlint.fix.split.helps import RULES as SPLIT_RULES
from loadlint.lsp import watch
from loadlint.lsp.session import Options, Session
from loadlint.snapshot import disk
from loadlint.text.content import Content
from loadlint.workspace import check_source, open_source
from support import ATTACK, OTHER, RULES, Repo, fill

FOLDERS = ["", "api/", "api/db/", "build/", ".claude/rules/"]
NAMES = ["AGENTS.md", "CLAUDE.md", "AGENTS.override.md", "page.md", "CLAUDE.local.md"]
TEXTS = [RULES, OTHER, "", ATTACK, fill(700), fill(600, "B"), "@page.md\n", "@AGENTS.md\n"]
TEXTS += ["See [this](page.md) and [that](db/page.md).\n", "---\npaths: ['*.md']\n---\n" + RULES]
SETTINGS = {
    ".gitignore": ["", "build/\n", "*.local.md\n"],
    ".codex/config.toml": ["", "project_doc_max_bytes = 50\n"],
    ".claude/settings.json": ["{}", '{"claudeMdExcludes": ["**/api/**"]}'],
    ".loadlint.yaml": ["", "agents: [claude, codex, gemini]\n", "budget: {any-folder: 3000}\n"],
}


def plain(report: Report):
    """The editor drafts no split for a help, since it offers the action itself."""
    found = (finding._replace(problem=None) for finding in report.findings)
    return [each._replace(help="") if each.rule in SPLIT_RULES else each for each in found]


def step(rng, repo, buffers):
    path, text = rng.choice(FOLDERS) + rng.choice(NAMES), rng.choice(TEXTS)
    if rng.random() < 0.2:
        path = rng.choice(list(SETTINGS))
        text = rng.choice(SETTINGS[path])
    file = repo.root / path
    match rng.choice(["type"] * 5 + ["write"] * 3 + ["close", "remove", "link", "clear", "add"]):
        case "type" if not file.is_symlink():
            pages = [each for each in buffers if each not in SETTINGS]
            buffers[path if path in SETTINGS else rng.choice([path, *pages])] = text
        case "write":
            file.unlink(missing_ok=True)
            repo.write({path: text})
        case "close" if buffers:
            del buffers[rng.choice(list(buffers))]
        case "remove":
            file.unlink(missing_ok=True)
        case "link" if path not in SETTINGS and path not in buffers:
            file.unlink(missing_ok=True)
            repo.write({path: {"symlink": rng.choice(NAMES)}})
        case "clear":
            shutil.rmtree(repo.root / rng.choice(FOLDERS[1:]), ignore_errors=True)
        case "add":
            repo.stage({})


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_a_fresh_check_after_any_change(repo, tmp_path, seed):
    rng, buffers, rules = random.Random(seed), {}, set()
    session = Session(str(repo.commit({"AGENTS.md": RULES}).root), Options((), None))
    for number in range(50):
        step(rng, repo, buffers)
        session.update(dict(buffers), poll=True)
        saved = tmp_path / str(number)
        shutil.copytree(repo.root, saved, symlinks=True, ignore=shutil.ignore_patterns("hooks"))
        Repo(saved).write(buffers)
        with open_source(saved, "worktree") as source:
            fresh = check_source(source, (), (), None)
        assert session.failure is None
        assert plain(session.report) == plain(fresh), number
        rules |= {finding.rule for finding in fresh.findings}
    assert len(rules) > 3


def test_an_edit_reads_nothing_and_keeps_nothing(repo, monkeypatch):
    link = "See [this](gone.md).\n"
    repo.commit({f"p{n}/AGENTS.md": fill(5, f"P{n}") + link for n in range(20)})
    session = Session(str(repo.root), Options((), None))
    session.update({"AGENTS.md": RULES}, poll=True)
    monkeypatch.delattr(disk.os, "scandir")
    monkeypatch.delattr(disk, "read_bytes")

    def contents_after(edits):
        for number in range(edits):
            assert session.update({"AGENTS.md": f"{RULES}- Rule {edits}.{number}\n"}, poll=False)
        gc.collect()
        return sum(isinstance(each, Content) for each in gc.get_objects())

    assert contents_after(3) == contents_after(30)
    assert len(session.report.findings) == 20


def test_what_no_check_reads_starts_none(repo, monkeypatch):
    monkeypatch.setattr(watch, "UNSETTLED_SECONDS", 0)
    repo.commit({"AGENTS.md": RULES, "app.py": "pass\n"})
    session = Session(str(repo.root), Options((), None))
    assert session.update({}, poll=True)
    repo.write({"app.py": "print()\n", "new.md": RULES})
    (repo.root / "new.md").replace(repo.root / "AGENTS.md")  # as editors save
    assert not session.update({"app.py": "exit()\n", "AGENTS.md": RULES}, poll=True)
    repo.write({"AGENTS.md": OTHER + RULES})
    assert session.update({}, poll=True)
