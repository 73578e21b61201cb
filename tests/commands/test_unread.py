"""A pass is said only of what was read."""

import pytest

from support import ATTACK, RULES, Repo, lint, refusal

SKILL = "---\nname: pdf\ndescription: Work with PDFs\n---\n" + ATTACK
OFF = "rules: {prompt-injection: off}\n"


@pytest.mark.parametrize("path", [".claude/skills/pdf", ".claude/skills/pdf/SKILL.md"])
def test_an_untracked_path_is_refused(repo, path):
    repo.commit({"AGENTS.md": RULES}).write({".claude/skills/pdf/SKILL.md": SKILL})
    assert f"{path} was not read: it is not in the staged tree" in refusal(repo.lint(path))
    assert repo.lint("--worktree", path).code == 1


def test_an_untracked_skill_is_mentioned_though_nobody_named_it(repo):
    repo.commit({"AGENTS.md": RULES}).write({".claude/skills/pdf/SKILL.md": SKILL})
    assert ".claude/skills/pdf/SKILL.md is untracked" in repo.lint().err


@pytest.mark.parametrize("flags", [[], ["--worktree"], ["--format", "json"]])
def test_an_archive_is_refused(repo, flags):
    repo.commit({"AGENTS.md": RULES, "pdf.zip": "PK"})
    assert "pdf.zip was not read: it is an archive" in refusal(repo.lint("pdf.zip", *flags))


@pytest.mark.parametrize("path", ["src", "src/notes.md"])
def test_a_path_that_no_agent_reads_passes_and_says_so(repo, path):
    done = repo.stage({"AGENTS.md": RULES, "src/notes.md": ATTACK}).lint("check", path)
    assert (done.code, done.out) == (0, f"Not read: {path}. Nothing was checked.\n")
    assert f"{path} was not read: no agent" in done.err


def test_one_unread_path_among_others_is_named(repo):
    done = repo.stage({"AGENTS.md": RULES, "pdf.zip": "PK"}).lint("AGENTS.md", "pdf.zip")
    assert done.out.startswith("Not read: pdf.zip. The rest passes")


def test_a_linked_page_counts_as_read(repo):
    repo.stage({"AGENTS.md": "See [it](docs/a.md).\n", "docs/a.md": RULES})
    assert repo.lint("check", "docs").out.startswith("No findings")


def test_a_named_git_directory_is_read_whole(repo, tmp_path):
    repo.commit({"AGENTS.md": ATTACK}).git("clone", "--mirror", ".", tmp_path / "copy")
    repo.git("--git-dir", tmp_path / "copy", "config", "--unset", "core.bare")
    assert lint(tmp_path, "check", "copy", "--rev", "HEAD").code == 1


def test_a_tree_without_instructions_is_not_called_clean(repo):
    done = repo.stage({"main.py": ""}).lint()
    assert (done.code, done.out.partition(":")[0]) == (0, "Nothing was checked")


@pytest.mark.parametrize("flags", [[], ["--since", "HEAD"]])
def test_the_hook_speaks_once_when_a_commit_turns_a_security_rule_off(repo, monkeypatch, flags):
    monkeypatch.setenv("PRE_COMMIT", "1")
    repo.commit({"AGENTS.md": RULES}).stage({".loadlint.yaml": OFF})
    assert "this change to the config turns off prompt-injection" in repo.lint(*flags).err
    assert repo.commit({}).stage({"a.py": ""}).lint(*flags) == (0, "", "")


def test_the_hook_speaks_when_a_first_commit_excuses_an_attack(repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT", "1")
    entry = "ignore: [{rule: prompt-injection, path: AGENTS.md, match: Ignore all, reason: x}]\n"
    done = repo.stage({"AGENTS.md": ATTACK, ".loadlint.yaml": entry}).lint()
    assert "adds an `ignore` entry for prompt-injection" in done.err


def test_several_repositories_say_what_was_not_checked(tmp_path):
    Repo.create(tmp_path / "off").stage({"AGENTS.md": ATTACK, ".loadlint.yaml": OFF})
    Repo.create(tmp_path / "empty").stage({"main.py": ""})
    done = lint(tmp_path, "check", "off", "empty")
    assert "off: The config turns off prompt-injection" in done.err
    assert done.out.splitlines()[-1].startswith("No findings in 1 repository. In empty, ")
