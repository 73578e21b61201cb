"""A finding names those who lose by a fault, and only where they do."""

import pytest

from skill_files import SKILL
from support import OTHER, RULES, fill, link


def messages(repo, rule, *flags):
    return [f["message"] for f in repo.findings(*flags, notes=True) if f["rule"] == rule]


def test_a_broken_link_names_the_files_that_it_takes_down(repo):
    repo.stage({"AGENTS.md": link("AGENTS.md"), "api/AGENTS.md": RULES})
    (message,) = messages(repo, "broken-symlink", "--agent", "codex")
    assert message.endswith("it makes Codex lose api/AGENTS.md")


@pytest.mark.parametrize(("own_limit", "expected"), [(32_768, [True]), (65_536, [])])
def test_those_who_distrust_the_project_keep_their_own_limit(repo, own_limit, expected):
    files = {
        ".codex/config.toml": "project_doc_max_bytes = 65536\n",
        ".loadlint.yaml": f"agents: [codex]\ncodex: {{max-bytes: {own_limit}}}\n",
        "AGENTS.md": fill(1300),
    }
    found = messages(repo.stage(files), "truncated-file")
    assert ["not marked the project trusted" in message for message in found] == expected


@pytest.mark.parametrize(
    ("files", "repeats"),
    [
        ({"AGENTS.md": link("docs/AGENTS.md"), "docs/AGENTS.md": RULES}, 0),
        ({"AGENTS.md": RULES, "docs/AGENTS.md": RULES}, 1),
        ({"AGENTS.md": RULES, "docs/AGENTS.md": OTHER}, 0),
    ],
    ids=["stored-below", "copied-below", "other-text"],
)
def test_a_folder_that_only_stores_a_links_target_repeats_nothing(repo, files, repeats):
    assert len(messages(repo.stage(files), "duplicate-load", "--agent", "codex")) == repeats


@pytest.mark.parametrize(
    ("path", "is_lost"),
    [("kit/.claude/skills/trim", True), ("kit/.claude/skills/prune/old.md", False)],
)
def test_a_plugin_around_the_skills_does_not_excuse_their_links(repo, path, is_lost):
    repo.stage(
        {
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
            "kit/.claude/skills/prune/SKILL.md": SKILL,
        }
    )
    assert repo.stage({"kit/skills/prune/SKILL.md": SKILL, path: link("gone")}).found() == (
        [("broken-symlink", path)] if is_lost else []
    )
