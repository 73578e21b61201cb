"""What a person reads: one entry for each cause, and each assumption once."""

import re

from support import ATTACK, OTHER, RULES, fill, link
from trial import using

PACKAGES = {f"p{n:02}/AGENTS.md": OTHER for n in range(40)}
UNBRIDGED = PACKAGES | {"AGENTS.md": RULES, "CLAUDE.md": link("AGENTS.md")}


def test_one_cause_is_one_entry_in_text_only(repo):
    shown = repo.stage(UNBRIDGED).lint().out
    assert shown.count("help:") == shown.count("[missing-bridge]") == 1
    assert "Claude Code never loads 40 files: CLAUDE.md switches them off" in shown
    assert repo.lint("--verbose").out.count("[missing-bridge]") == len(repo.findings()) == 40


def test_two_rules_that_one_action_ends_share_an_entry(repo):
    shown = repo.stage({"AGENTS.md": RULES, "CLAUDE.md": OTHER}).lint().out
    assert re.findall(r"error|warning|help", shown)[:3] == ["error", "warning", "help"]
    assert shown.count("help:") == 1


def test_a_long_run_of_separate_causes_lists_places(repo):
    shown = repo.stage({f"p{n:02}/AGENTS.md": link("gone.md") for n in range(20)}).lint().out
    assert shown.count("help:") == 3
    assert "17 more; --verbose" in shown


def test_concise_is_one_line_for_each_finding(repo):
    lines = repo.stage(UNBRIDGED).lint("--format", "concise").out.splitlines()
    assert [line.partition(" warning[missing-bridge] ")[0] for line in lines] == [
        f"{path}:1:1:" for path in PACKAGES
    ]


def test_concise_keeps_a_path_on_its_line(repo):
    shown = repo.stage({"a\n::error::b/AGENTS.md": ""}).lint("--format", "concise").out
    assert shown.count("\n") == 1


def test_the_footer_says_when_a_finding_rests_on_an_assumed_codex(repo):
    assert "Codex was assumed" in repo.stage({"AGENTS.md": fill(1300)}).lint().out
    assert "assumed" not in repo.stage(using("codex")).lint().out


def test_at_most_two_lines_follow_the_summary(repo):
    files = {"AGENTS.md": fill(1300) + "\u200b", ".ruler/a.md": RULES, "testdata/AGENTS.md": RULES}
    repo.stage(files | {".loadlint.yaml": "rules: {prompt-injection: off}\n"})
    summary, *remarks = repo.lint().out.rpartition("\n\n")[2].splitlines()
    assert summary.startswith("1 error in ")
    assert [remark[:9] for remark in remarks] == ["The confi", "Not shown"]


def test_the_summary_says_that_a_security_rule_is_off(repo):
    repo.stage({"GEMINI.md": ATTACK, ".loadlint.yaml": "rules: {prompt-injection: off}\n"})
    assert "The config turns off prompt-injection" in repo.lint().out
    assert "turns off" not in repo.stage(using("gemini")).lint().out


def test_a_drifted_copy_shows_the_lines_and_who_gets_each(repo):
    files = {"AGENTS.md": RULES + "- Never push.\n", "GEMINI.md": RULES + "- Always push.\n"}
    shown = repo.stage(files | using("codex", "gemini")).lint().out
    assert 'GEMINI.md:5: only Gemini CLI gets "- Always push."' in shown
    assert 'AGENTS.md:5: only Codex gets "- Never push."' in shown


def test_two_files_can_be_kept_apart(repo):
    assert repo.stage({"AGENTS.md": RULES, ".hermes.md": OTHER}).found()
    entry = "ignore: [{rule: shadowed-file, path: AGENTS.md, reason: two audiences}]\n"
    assert repo.stage({".loadlint.yaml": entry}).found() == []
