"""Where nothing shows that Hermes is used, it keeps two findings and decides nothing."""

import json

import pytest

from support import OTHER, RULES, changes, fill

SECTIONS = "# Rules\n\n" + "".join(f"## Part {n}\n\n{fill(100, f'P{n}')}\n" for n in range(12))
GREETING = (
    "This file provides guidance to Claude Code (claude.ai/code) when working\n"
    "with code in this repository.\n"
)


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_long_file_gets_one_plain_line(repo, save):
    first, action = repo.stage({"AGENTS.md": save(fill(800))}).lint().out.split("\n")[:2]
    assert first.endswith(
        "warning[truncated-file] this file has 22,400 characters, and Hermes cuts at 20,000"
    )
    assert action == "  help: if you use Hermes, run `lint --agent hermes`; if not, run `lint init`"


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"AGENTS.md": fill(420), "api/AGENTS.md": fill(420, "B")}, "truncated-file"),
        ({"AGENTS.md": "- Tests must not connect to the network.\n"}, "blocked-file"),
        ({"AGENTS.md": RULES, ".cursorrules": OTHER}, "shadowed-file"),
    ],
)
def test_its_other_losses_are_notes_until_it_is_named(repo, files, rule):
    assert repo.stage(files).found() == []
    assert [f["rule"] for f in repo.findings(notes=True) if f["agents"] == ["hermes"]] == [rule]
    assert [f["severity"] for f in repo.findings("--agent", "hermes")] == ["error"]


def test_a_setting_for_it_shows_that_it_is_used(repo):
    repo.stage({"AGENTS.md": fill(800), ".loadlint.yaml": "hermes: {version: '0.21'}\n"})
    assert [finding["severity"] for finding in repo.findings()] == ["error"]


def test_instructions_that_only_claude_gets_are_an_error(repo):
    repo.stage({"AGENTS.md": RULES, "CLAUDE.md": GREETING + "\nSee AGENTS.md.\n\n" + OTHER})
    (finding,) = (f for f in repo.findings() if f["rule"] == "shadowed-file")
    assert finding["severity"] == "error"
    assert finding["message"].startswith("the agents that read AGENTS.md never get ")


@pytest.mark.parametrize(
    "text",
    [
        "# CLAUDE.md\n",
        "# CLAUDE.md\n\n" + GREETING,
        "本文件为 Claude Code (claude.ai/code) 在此仓库中工作时提供指导。\n",
        GREETING + "\nRead AGENTS.md first.\n\nIt has all the rules. Do not add any here.\n",
    ],
)
def test_a_title_a_greeting_or_a_pointer_is_no_instruction(repo, text):
    found = repo.stage({"AGENTS.md": RULES, "CLAUDE.md": text}).found(notes=True)
    assert ("shadowed-file", "CLAUDE.md") not in found


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": RULES + "- Read CLAUDE.md too.\n", "CLAUDE.md": OTHER},
        {"AGENTS.md": RULES, "CLAUDE.md": "Claude-specific tips; see AGENTS.md.\n\n" + OTHER},
    ],
)
def test_two_files_that_know_of_each_other_do_not_fail(repo, files):
    found = repo.stage(files).findings(notes=True)
    assert [f["severity"] for f in found if f["rule"] == "shadowed-file"] == ["note"]


def test_a_split_moves_only_what_codex_needs(repo):
    assert repo.stage({"AGENTS.md": SECTIONS}).lint("split", "--write").code == 0
    assert [finding["agents"] for finding in repo.stage({}).findings()] == [["hermes"]]
    assert len(repo.read("AGENTS.md")) > 28_000


def test_a_comparison_leaves_it_out(repo):
    repo.commit({"AGENTS.md": RULES}).stage({"AGENTS.md": OTHER})
    assert [change["agent"] for change in changes(repo)] == ["codex"]


@pytest.mark.parametrize("command", [["context"], ["map"], ["why", "AGENTS.md"]])
def test_the_views_still_answer_for_it(repo, command):
    done = repo.stage({"AGENTS.md": RULES}).lint(*command, "--format", "json")
    assert "hermes" in json.dumps(json.loads(done.out))
