"""Which lines a comparison counts as gained, lost and doubled."""

import pytest

from skill_files import SHARED_SKILL, SKILL
from support import OTHER, RULES, changes


def test_a_line_counts_whole_on_both_sides_of_an_omission(repo):
    repo.commit({"GEMINI.md": "Ask @alice before a release.\n"})
    (change,) = changes(
        repo.stage({"GEMINI.md": "Tell @alice before a release.\n"}), agent="gemini"
    )
    assert change["gained_in_part"][0]["lines"] == change["lost_in_part"][0]["lines"] == [[1, 1]]


@pytest.mark.parametrize(
    ("line", "is_doubled"),
    [
        ("- Keep each module small.", True),
        ("- Be brief.", False),
        ("## How to keep each module small", False),
        ("| ---------- | ---------- |", False),
    ],
)
def test_only_a_sentence_counts_as_doubled(repo, line, is_doubled):
    repo.commit({"AGENTS.md": f"{RULES}{line}\n", "api/AGENTS.md": OTHER})
    repo.stage({"api/AGENTS.md": f"{OTHER}{line}\n"})
    assert any(change["doubled"] for change in changes(repo, agent="codex")) == is_doubled


def test_a_file_below_comes_with_a_read_from_the_root(repo):
    repo.commit({"CLAUDE.md": RULES}).stage({"api/CLAUDE.md": OTHER})
    assert {
        (c["folder"], c["when"], c["gained"][0]["path"]) for c in changes(repo, agent="claude")
    } == {
        (".", "on-read", "api/CLAUDE.md"),
        ("api", "start-up", "api/CLAUDE.md"),
    }


def test_an_agent_that_refuses_to_start_is_sent_no_listing(repo):
    repo.commit({"AGENTS.md": RULES, SHARED_SKILL: SKILL}).stage({".codex/config.toml": "= x"})
    (change,) = changes(repo, agent="codex")
    assert change["tokens_before"] > len(RULES) / 4 + 1
    assert (change["tokens_after"], change["skills"]) == (0, [])
