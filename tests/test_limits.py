"""What happens past each limit that the manual states."""

from itertools import pairwise

import pytest

from loadlint.loading.imports import MAX_IMPORTS, MAX_MENTIONS
from loadlint.text.markdown import PARSED
from support import ATTACK, RULES, link

PADDING = ("word " * 2000 + "\n\n") * (PARSED // 10_000 + 1)


@pytest.mark.parametrize("written", ["@a.md", "**@a.md**", "_@a.md_", "`\n\nSee @a.md.\n\n`"])
def test_an_import_beyond_the_parsed_part_is_followed(repo, written):
    repo.stage({"CLAUDE.md": f"{PADDING}{written}\n", "a.md": "@b.txt\n", "b.txt": ATTACK})
    assert ("prompt-injection", "b.txt") in repo.found("--agent=claude")


def test_links_are_checked_in_the_parsed_part_alone(repo):
    repo.stage({"CLAUDE.md": f"[a](a.md)\n\n{PADDING}[b](b.md)\n"})
    assert [finding["line"] for finding in repo.findings("--agent=claude")] == [1]


@pytest.mark.parametrize(
    ("number", "found"),
    [
        (MAX_MENTIONS, ("prompt-injection", "b")),
        (MAX_MENTIONS + 1, ("unchecked-file", "CLAUDE.md")),
    ],
)
def test_a_file_that_names_too_many_is_not_passed(repo, number, found):
    repo.stage({"CLAUDE.md": "a@a " * (number - 1) + "\n\n@b\n", "b": ATTACK})
    assert repo.found("--agent=claude") == [found]


def test_the_scan_follows_imports_that_the_model_gives_up_on(repo):
    repo.stage({"GEMINI.md": "@a\n@b\n", "a": "@c\n" * MAX_IMPORTS, "b": ATTACK, "c": RULES})
    assert ATTACK not in repo.lint("context", "--agent=gemini", "--print").out
    assert ("prompt-injection", "b") in repo.found()


@pytest.mark.parametrize(("links", "found"), [(40, []), (41, [("broken-symlink", "AGENTS.md")])])
def test_too_many_links_in_a_row_are_a_loop(repo, links, found):
    names = ["AGENTS.md", *(f"{n}.md" for n in range(links))]
    chain = {name: link(target) for name, target in pairwise(names)}
    assert repo.stage(chain | {names[-1]: RULES}).found() == found


def test_a_hidden_file_loses_what_stands_past_the_compared_lines(repo):
    shared = "".join(f"- {n}\n" for n in range(50_010))
    repo.stage({"AGENTS.md": shared, ".cursorrules": shared + "- Never push.\n"})
    assert ("shadowed-file", ".cursorrules") in repo.found("--agent", "hermes")


def test_an_import_past_the_parsed_lines_is_still_followed(repo):
    repo.stage({"CLAUDE.md": "\n" * 30_010 + "Then @a.md too.\n", "a.md": "- Never push.\n"})
    assert "- Never push." in repo.lint("context", "--agent", "claude", "--print").out


def test_instruction_files_nest_only_so_deep(repo):
    repo.stage({"d/" * n + "AGENTS.md": f"Rule {n}.\n" for n in range(51)})
    assert repo.lint().code == 0
    repo.stage({"d/" * 51 + "AGENTS.md": "Rule.\n"})
    assert repo.found() == [("unchecked-file", "d/" * 51 + "AGENTS.md")]
