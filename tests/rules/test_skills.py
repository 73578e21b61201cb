"""What the rules say of skills, and where they keep quiet."""

import json

import pytest

from loadlint.agents.claude import skills as claude
from loadlint.loading.skills.skill_list import SkillList
from skill_files import BODY, CLAUDE_SKILL, SHARED_SKILL, SKILL, many, skill
from support import RULES, link, run
from trial import using

ALL_FOUR = using("codex", "claude", "gemini", "opencode")
LINKED = {".claude/skills": link("../.agents/skills")}
BOTH = using("codex", "claude")
QUIET = {
    "a skill about its own agent": BOTH
    | {".codex/skills/resume/SKILL.md": skill("description: Resume a thread in the Codex app.")},
    "300 healthy skills": ALL_FOUR | LINKED | many(".agents/skills", 300),
    "a colon, CRLF and other scripts": ALL_FOUR
    | LINKED
    | {SHARED_SKILL: skill("name: prune\ndescription: Use when: 修剪").replace("\n", "\r\n")},
    "a comment after the sentence": {CLAUDE_SKILL: skill("description: Prune. # kept short")},
    "dashes in a comment": {
        CLAUDE_SKILL: skill("description: Prune.\n# --- tools ---\nmodel: inherit")
    },
    "a cut that Codex never sends": {SHARED_SKILL: skill("description: Close #1 and prune.")},
    "an assumed agent needs no bridge": {CLAUDE_SKILL: SKILL},
    "an opt-out is not bridged": BOTH
    | {CLAUDE_SKILL: skill("description: Prune.\ndisable-model-invocation: true")},
    "a command stands in": BOTH | {SHARED_SKILL: SKILL, ".claude/commands/prune.md": BODY},
    "equal copies": BOTH | {SHARED_SKILL: SKILL, CLAUDE_SKILL: SKILL},
    "copies with their own keys and wrapping": BOTH
    | {
        SHARED_SKILL: SKILL,
        CLAUDE_SKILL: skill("description: >\n  Prune old\n  branches.\nmodel: x"),
    },
    "links that each person makes": BOTH | {SHARED_SKILL: SKILL, ".gitignore": ".claude/\n"},
    "a link that an installer fills": {
        ".gitignore": "node_modules\n",
        ".claude/skills/prune": link("../../node_modules/kit/prune"),
    },
    "notes beside skills and subagents": {
        CLAUDE_SKILL: SKILL,
        ".claude/skills/README.md": BODY,
        ".claude/skills/conventions.md": BODY,
        ".claude/agents/README.md": BODY,
        ".claude/agents/shared/tone.md": BODY,
    },
    "a skill's own files": {
        CLAUDE_SKILL: SKILL,
        ".claude/skills/prune/examples/one/SKILL.md": BODY,
        ".claude/skills/prune/old.md": link("gone.md"),
    },
    "a nested skill with a link in the right place": {
        ".claude/skills/all/prune/SKILL.md": SKILL,
        ".claude/skills/prune": link("all/prune"),
    },
    "skills that a package ships": BOTH
    | {"src/kit/" + SHARED_SKILL: SKILL, "src/kit/__init__.py": ""},
    "test data": {"tests/fixtures/one/" + CLAUDE_SKILL: BODY},
    "an excluded skill": {
        ".loadlint.yaml": "exclude: [.claude/skills/prune]\n",
        CLAUDE_SKILL: BODY,
    },
}
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))
FOUND = {
    "one fault for many agents": (
        ALL_FOUR | LINKED | {SHARED_SKILL: skill('name: prune\ndescription: "Cut" it.')},
        [("invalid-skill", SHARED_SKILL)],
    ),
    "a skill named like a data folder": (
        {".claude/skills/templates/SKILL.md": BODY},
        [("invalid-skill", ".claude/skills/templates/SKILL.md")],
    ),
    "aliases that multiply": (
        {CLAUDE_SKILL: skill(f"a0: &a0 [x]\n{ALIASES}disable-model-invocation: *a25")},
        [("invalid-skill", CLAUDE_SKILL)],
    ),
    "an unshared skill in a subfolder": (
        BOTH | {"api/" + SHARED_SKILL: SKILL},
        [("missing-bridge", "api/" + SHARED_SKILL)],
    ),
    "a package's skill": (
        {"api/" + CLAUDE_SKILL: BODY},
        [("invalid-skill", "api/" + CLAUDE_SKILL)],
    ),
    "a command with broken front matter": (
        {".claude/commands/ship.md": skill('description: "Ship" it.')},
        [("invalid-skill", ".claude/commands/ship.md")],
    ),
    "a broken skill is not also unbridged": (
        BOTH | {SHARED_SKILL: "\ufeff" + SKILL},
        [("invalid-skill", SHARED_SKILL)],
    ),
    "a dangling link is not also a missing one": (
        BOTH | {SHARED_SKILL: SKILL, ".claude/skills": link("../agents/skills")},
        [("broken-symlink", ".claude/skills")],
    ),
    "a flattened link to one folder": (
        BOTH | {SHARED_SKILL: SKILL, ".claude/skills/prune": "../../.agents/skills/prune"},
        [("broken-symlink", ".claude/skills/prune")],
    ),
    "a description that drifted": (
        BOTH | {SHARED_SKILL: SKILL, CLAUDE_SKILL: skill("name: prune\ndescription: Prune twigs.")},
        [("drifted-copy", CLAUDE_SKILL)],
    ),
    "a flat file where there is no skill at all": (
        {".claude/skills/prune.md": BODY},
        [("misplaced-file", ".claude/skills/prune.md")],
    ),
}


@pytest.mark.parametrize("name", QUIET)
def test_quiet(name, repo):
    assert repo.stage(QUIET[name]).found() == []


@pytest.mark.parametrize("name", FOUND)
def test_found(name, repo):
    files, expected = FOUND[name]
    assert repo.stage(files).found() == expected


def test_fix_links_through_a_linked_folder_of_skills(repo):
    kept = {
        "skills/trim/SKILL.md": skill("description: Trim."),
        ".claude/skills": link("../skills"),
    }
    repo.commit(using("claude") | kept | {SHARED_SKILL: SKILL})
    repo.lint("--fix")
    assert str((repo.root / "skills/prune").readlink()) == "../.agents/skills/prune"
    assert repo.found("--worktree") == []


def test_budget_names_the_launch_that_overflows(repo):
    long = "word " * 200
    repo.stage(many(".claude/skills", 20, long))
    assert repo.found() == []
    own = {
        path.replace("row-", "own-"): text
        for path, text in many("api/.claude/skills", 6, long).items()
    }
    (finding,) = repo.stage(own).findings()
    assert "drops the description of 3 skills when launched in api/" in finding["message"]


def test_context_window_sets_the_budget(repo):
    repo.stage(many(".claude/skills", 5, "word " * 100))
    assert repo.found() == []
    (finding,) = repo.stage({".loadlint.yaml": "claude: {context-window: 200000}\n"}).findings()
    assert "the description of 2 skills" in finding["message"]


def test_work_is_not_skills_times_launch_folders(repo, monkeypatch):
    packages = {f"p{n}/.claude/skills/own-{n}/SKILL.md": SKILL for n in range(40)}
    repo.stage(many(".claude/skills", 40) | packages | {"CLAUDE.md": RULES})
    described, walks = [], []
    describe, walk = claude._described, SkillList._without_clashes
    monkeypatch.setattr(claude, "_described", lambda s: described.append(s) or describe(s))
    monkeypatch.setattr(SkillList, "_without_clashes", lambda own: walks.append(own) or walk(own))
    assert repo.found() == []
    assert (len(described), len(walks)) == (80, 2)


def test_healthy_skills_need_no_yaml_library(repo):
    repo.stage(LINKED | many(".agents/skills", 3, "Use when: asked.") | {"opencode.json": "{}"})
    done = run(repo.root, "lint", "--format", "json", PYTHONPROFILEIMPORTTIME=1)
    assert json.loads(done.out)["findings"] == []
    assert "loadlint.text.keys" in done.err
    assert "ruamel" not in done.err
