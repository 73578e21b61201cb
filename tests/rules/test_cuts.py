"""Which cuts are one fault, and whom the help plans for."""

import re

from support import fill

GATE = ("--agent", "codex", "--since", "HEAD")
CHILDREN = {"a/AGENTS.md": fill(300, "B"), "b/AGENTS.md": fill(300, "C")}


def test_trimming_a_parent_so_that_the_cut_moves_down_is_not_new(repo):
    repo.commit({"AGENTS.md": fill(1300), **CHILDREN}).stage({"AGENTS.md": fill(1000)})
    assert repo.found(*GATE[:2]) == [("truncated-file", path) for path in CHILDREN]
    assert repo.found(*GATE) == []


def test_a_cut_in_a_file_that_had_none_is_new(repo):
    repo.commit({"AGENTS.md": fill(1300), **CHILDREN})
    repo.stage({"AGENTS.md": fill(1000), "c/AGENTS.md": fill(200, "D")})
    assert repo.found(*GATE) == [("truncated-file", "c/AGENTS.md")]


def test_a_rule_that_moves_into_an_old_cut_is_new_though_the_cut_shrinks(repo):
    rule = "- Never migrate production.\n"
    repo.commit({"AGENTS.md": rule + fill(1300)}).stage({"AGENTS.md": fill(1298) + rule})
    assert repo.found(*GATE) == [("truncated-file", "AGENTS.md")]


def test_an_edit_within_an_old_cut_is_not_new(repo):
    repo.commit({"AGENTS.md": fill(1300) + "- Use tabs.\n"})
    assert repo.stage({"AGENTS.md": fill(1300) + "- Use tab.\n"}).found(*GATE) == []


def test_a_rule_that_moves_into_a_hidden_file_is_new(repo):
    rule, gate = "- Never migrate.\n", ("--agent", "opencode", "--since", "HEAD")
    repo.commit({"AGENTS.md": rule + fill(3), "CLAUDE.md": fill(3, "B")})
    repo.stage({"AGENTS.md": fill(3), "CLAUDE.md": fill(2, "B") + rule})
    assert repo.found(*gate) == [("shadowed-file", "CLAUDE.md")]


def test_the_first_line_names_a_further_file_that_the_cut_takes_from(repo):
    repo.stage({"AGENTS.md": fill(520), "a/AGENTS.md": fill(400, "B")})
    (finding,) = repo.findings("--agent", "hermes")
    assert finding["message"].endswith(" and text of a/AGENTS.md when launched in a/")


def test_the_section_in_which_a_cut_begins_is_named(repo):
    repo.stage({"AGENTS.md": f"## Testing\n\n{fill(1200)}\n## Links\n\n- None.\n"})
    (finding,) = repo.findings("--agent", "codex")
    assert finding["message"].endswith('(the end of "Testing", "Links")')


def test_several_cuts_share_one_help(repo):
    repo.stage({"a/AGENTS.md": fill(1200), "b/AGENTS.md": fill(1300, "B")})
    (help,) = re.findall("help: (.*)", repo.lint("--agent", "codex").out)
    assert help == "add headings to these files, and then run `lint split --agent codex`"
