"""The exact answers of `lint why` where a file is odd, or several remedies compete."""

import pytest

from skill_files import CLAUDE_SKILL, SHARED_SKILL, SKILL, many, skill
from support import OTHER, RULES, ask, link, refusal

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (".", ". is a folder; name a file, or use `lint context`"),
        ("api", "api is a folder; name a file, or use `lint context`"),
        ("api/AGENTS.md", "api/AGENTS.md cannot be read (lfs)"),
        ("AGENTS.md:1", "AGENTS.md leads to no file that loadlint reads"),
    ],
)
def test_a_place_without_text_is_named(repo, place, words):
    repo.write({"api/AGENTS.md": LFS_POINTER, "AGENTS.md": link("gone.md")})
    assert refusal(repo.lint("why", place)) == f"loadlint: error: {words}"


def test_a_linked_skill_file_needs_a_link_to_its_folder(repo):
    repo.write({"kit/prune/SKILL.md": SKILL, SHARED_SKILL: link("../../../kit/prune/SKILL.md")})
    answer = ask(repo, "codex", SHARED_SKILL)
    assert not answer["arrives"]
    assert (
        answer["help"] == "replace the folder .agents/skills/prune with a link to ../../kit/prune"
    )


def test_a_full_listing_is_not_blamed_for_another_cause(repo):
    opted_out = skill("description: Prune.\ndisable-model-invocation: true")
    repo.write(many(".claude/skills", 40, "word " * 200) | {CLAUDE_SKILL: opted_out})
    assert "over its budget" in ask(repo, "claude", ".claude/skills/row-039/SKILL.md")["reason"]
    assert ask(repo, "claude", CLAUDE_SKILL)["help"] == "change that setting"


def test_a_key_that_no_listing_shows(repo):
    repo.write({CLAUDE_SKILL: skill("name: prune\ndescription: Prune.\nowner: web")})
    name, description, owner = (ask(repo, "claude", f"{CLAUDE_SKILL}:{n}") for n in (2, 3, 4))
    assert (name["arrives"], description["arrives"], owner["arrives"]) == (True, True, False)
    assert owner["help"] == "say it in the description"


def test_a_link_that_would_not_be_enough_says_so(repo):
    answer = ask(repo.write({"kit/prune/SKILL.md": "Prune.\n"}), "codex", "kit/prune/SKILL.md")
    assert answer["help"].startswith("start it with `name:`")
    assert answer["help"].endswith("; then link its folder into .agents/skills/")


def test_text_is_copied_into_a_file_that_exists_before_a_new_one(repo):
    repo.write({"AGENTS.md": OTHER, "api/notes.md": RULES})
    answer = ask(repo, "codex", "api/notes.md", "--from", "api")
    assert answer["help"] == "copy the text into AGENTS.md"


def test_the_importer_that_this_launch_meets_is_the_one_to_mend(repo):
    repo.write({"api/CLAUDE.md": "@../a.md\n", "web/CLAUDE.md": "@../b.md\n"})
    repo.write({"a.md": "@c.md\n", "b.md": "@c.md\n", "c.md": RULES})
    for folder, importer in (("api", "a.md"), ("web", "b.md")):
        assert f"by way of {importer}" in ask(repo, "claude", "c.md", "--from", folder)["reason"]


@pytest.mark.parametrize(
    ("agent", "path", "cause"),
    [
        ("claude", "api/" + CLAUDE_SKILL, "it waits for a read in api/"),
        ("codex", "api/" + SHARED_SKILL, "it needs a launch in api/"),
    ],
)
def test_a_lower_skill_comes_with_a_read_only_for_some_agents(repo, agent, path, cause):
    assert ask(repo.write({path: SKILL}), agent, path)["reason"].endswith(f": {cause}.")


def test_a_file_that_is_only_named_is_left_to_the_model(repo):
    repo.write({"CLAUDE.md": "Read docs/a.md first.\n", "docs/a.md": RULES})
    assert ask(repo, "claude", "docs/a.md")["reason"] == (
        "Claude Code does not get it: it does not look for this file, and nothing that it loads "
        "imports it; CLAUDE.md names it, which leaves it to the model to open."
    )
