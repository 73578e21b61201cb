"""The skills of Copilot, Cursor and Zed, and rules or skills saved in a form that nobody reads."""

import pytest

from skill_files import CLAUDE_SKILL, SHARED_SKILL, SKILL, skill
from support import RULES, findings
from trial import using


@pytest.mark.parametrize(
    ("agent", "keys", "words"),
    [
        ("copilot", "name: prune\ndescription: Use when: asked", "YAML"),
        ("copilot", "description: Prune.\nargument-hint: [file]", "`argument-hint` is not a text"),
        ("copilot", f"description: {'long ' * 300}", "1,499 characters"),
        ("zed", "name: Prune\ndescription: Prune.", "its name is not allowed"),
        ("cursor", "name: prune", "description"),
    ],
)
def test_a_skill_that_an_agent_drops(repo, agent, keys, words):
    repo.stage(using(agent) | {SHARED_SKILL: skill(keys)})
    (found,) = findings(repo.root)
    assert (found["rule"], words in found["message"]) == ("invalid-skill", True), found["message"]


@pytest.mark.parametrize("agent", ["copilot", "cursor", "zed"])
def test_a_healthy_skill_is_quiet(repo, agent):
    assert repo.stage(using(agent) | {SHARED_SKILL: SKILL}).found() == []


@pytest.mark.parametrize("agent", ["copilot", "cursor"])
def test_an_agent_that_reads_claudes_skills_needs_no_link(repo, agent):
    assert repo.stage(using(agent, "claude") | {CLAUDE_SKILL: SKILL}).found() == []


@pytest.mark.parametrize(("agent", "folder"), [("copilot", ".github"), ("cursor", ".cursor")])
def test_fix_links_a_skill_that_another_agent_lacks(repo, agent, folder):
    path = f"{folder}/skills/prune/SKILL.md"
    repo.commit(using(agent, "codex") | {path: SKILL})
    assert repo.found() == [("missing-bridge", path)]
    repo.lint("--fix")
    assert (repo.root / SHARED_SKILL).resolve() == (repo.root / path).resolve()
    assert repo.found("--worktree") == []


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("claude", ".claude/rules"),
        ("cursor", ".cursor/rules"),
        ("copilot", ".github/instructions"),
        ("windsurf", ".windsurf/rules"),
    ],
)
def test_a_rules_folder_saved_as_one_file(repo, agent, path):
    (found,) = findings(repo.stage(using(agent) | {path: RULES}).root)
    assert found["rule"] == "misplaced-file"
    assert f"make {path} a folder" in found["help"]


def test_a_skill_in_another_format(repo):
    path = ".claude/skills/prune/skill.yaml"
    repo.stage({path: "name: prune\ndescription: Prune old branches.\n"})
    assert repo.found() == [("misplaced-file", path)]


@pytest.mark.parametrize(
    ("agent", "path", "key"),
    [
        ("claude", ".claude/rules/page.md", "paths"),
        ("copilot", ".github/instructions/page.instructions.md", "applyTo"),
    ],
)
def test_the_help_for_brackets_gives_a_glob_that_works(repo, agent, path, key):
    def rule(glob):
        return {path: f'---\n{key}: "{glob}"\n---\n{RULES}'}

    repo.stage(using(agent) | {"app/[id]/page.tsx": ""} | rule("app/[id]/**"))
    (found,) = findings(repo.root)
    assert (found["rule"], "app/[[]id]/**" in found["help"]) == ("bad-scope", True)
    assert repo.stage(rule("app/[[]id]/**")).found() == []


def test_fix_makes_one_link_where_that_serves_every_agent(repo):
    repo.commit(using("cursor", "claude", "copilot") | {".cursor/skills/prune/SKILL.md": SKILL})
    repo.lint("--fix")
    assert (repo.root / CLAUDE_SKILL).is_file()
    assert not (repo.root / ".agents").exists()
    assert repo.found("--worktree") == []
