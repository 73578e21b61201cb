"""Skills, commands and subagents in `lint context` and `lint map`."""

import json

from conformance.cases import write
from loadlint.agents import all_agents
from loadlint.text.width import width
from skill_files import BODY, CLAUDE_SKILL, SHARED_SKILL, SKILL, many, skill
from support import RULES, link


def context(repo, *arguments):
    done = repo.lint("context", *arguments, "--agent", "claude", "--format", "json")
    return json.loads(done.out)["agents"][0]


def listed(repo, *arguments):
    skills = context(repo, *arguments)["skills"]
    return {(each["kind"], each["name"]): each["path"] for each in skills if each["listed"]}


def test_commands_and_subagents(repo):
    files = {
        ".claude/commands/db/seed.md": skill("name: other\ndescription: Seed.\npaths: db/**"),
        ".claude/commands/prune.md": BODY,
        ".claude/commands/ship/SKILL.md": SKILL,
        ".claude/commands/ship/notes.md": BODY,
        ".claude/commands/upper.MD": BODY,
        ".claude/agents/team/one.md": SKILL,
        ".claude/agents/nameless.md": skill("description: Grades."),
    }
    assert listed(repo.write(files | {CLAUDE_SKILL: SKILL})) == {
        ("skill", "prune"): CLAUDE_SKILL,
        ("command", "db:seed"): ".claude/commands/db/seed.md",
        ("command", "ship"): ".claude/commands/ship/SKILL.md",
        ("subagent", "prune"): ".claude/agents/team/one.md",
    }


def test_users_command_wins_but_the_projects_subagent(repo, tmp_path):
    files = {".claude/commands/prune.md": SKILL, ".claude/agents/prune.md": SKILL}
    write(tmp_path / "home", files)
    assert listed(repo.write(files), "--home", tmp_path / "home") == {
        ("command", "prune"): "~/.claude/commands/prune.md",
        ("subagent", "prune"): ".claude/agents/prune.md",
    }


def test_read_brings_a_lower_skill_under_its_folders_name(repo):
    repo.write({CLAUDE_SKILL: SKILL, "api/" + CLAUDE_SKILL: SKILL, "api/app.py": ""})
    assert "waits for a read in api/" in context(repo)["skills"][1]["reason"]
    assert listed(repo, "--touch", "api/app.py")["skill", "api:prune"] == "api/" + CLAUDE_SKILL


def test_shortest_way_to_a_folder_counts(repo):
    repo.write(
        {".claude/skills/all/prune/SKILL.md": SKILL, ".claude/skills/prune": link("all/prune")}
    )
    assert listed(repo) == {("skill", "prune"): CLAUDE_SKILL}


def test_paths_count_from_the_launch_folder(repo):
    repo.write({CLAUDE_SKILL: skill("description: Prune.\npaths: src/*.py"), "api/src/app.py": ""})
    assert listed(repo, "--touch", "api/src/app.py") == {}
    assert listed(repo, "api", "--touch", "api/src/app.py") == {("skill", "prune"): CLAUDE_SKILL}


def test_listing_is_counted_apart_from_the_instructions(repo):
    before = context(repo.write({"CLAUDE.md": RULES}))
    after = context(repo.write({CLAUDE_SKILL: SKILL}))
    assert (before["skill_tokens"], after["skill_tokens"]) == (
        0,
        8,
    )  # "- prune: Prune old branches."
    assert (after["tokens"], after["skills"][0]["reason"]) == (before["tokens"], None)
    assert "Prune" not in repo.lint("context", "--agent", "claude", "--print").out


def test_another_agents_skill_is_shown_as_missed(repo):
    (missed,) = context(repo.write({SHARED_SKILL: SKILL}))["skills"]
    assert (missed["path"], missed["listed"]) == (SHARED_SKILL, False)
    assert "does not search .agents/skills/" in missed["reason"]


def test_hundreds_of_skills_take_a_few_lines(repo):
    lines = repo.write(many(".claude/skills", 300)).lint("context", "--agent", "claude").out
    assert "300 skills listed" in lines
    assert len(lines.splitlines()) < 12


def test_map_counts_what_each_agent_lists(repo):
    repo.write(
        many(".agents/skills", 3) | {".claude/skills/a": link("../../.agents/skills/row-000")}
    )
    rows = json.loads(repo.lint("map", "--format", "json").out)["skills"]
    assert [(row["path"], row["total"]) for row in rows] == [
        (".agents/skills", 3),
        (".claude/skills", 1),
    ]
    assert [rows[0]["listed"][name] for name in ("codex", "claude", "hermes")] == [3, 1, None]


def test_map_of_every_agent_fits_80_columns(repo):
    repo.write({"AGENTS.md": RULES, CLAUDE_SKILL: SKILL})
    text = repo.lint("map", *(f"--agent={agent.name}" for agent in all_agents())).out
    assert max(map(width, text.splitlines())) <= 80
    assert all(f"{a.name}{'' if a.evidence.verified else '?'}" in text for a in all_agents())
