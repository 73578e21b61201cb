"""The allow-list."""

import json
import tomllib
from pathlib import Path

import pytest

from conformance.bait import HOLDERS, HostileRepository
from conformance.programs import PACKAGES
from loadlint.agents import all_agents
from loadlint.verify import copy
from loadlint.verify.cases import content
from loadlint.verify.launchers import LAUNCHERS
from loadlint.workspace import open_project, open_source
from support import RULES, link

AGENTS = {agent.name: agent for agent in all_agents() if agent.name in LAUNCHERS}
HOOKS = "---\nname: x\nhooks: {}\n---\n"


def copied(repo, files, agent="claude"):
    project = open_project(open_source(repo.write(files).root, "worktree"), [], None)
    chosen = copy.instructions(project)
    chosen |= copy.settings(project, AGENTS[agent], chosen)
    return {path: spec.get("symlink") or content(spec).decode() for path, spec in chosen.items()}


def test_every_recorded_agent_has_a_launcher_and_a_package():
    recorded = {agent.name for agent in all_agents() if agent.evidence.verified}
    assert recorded <= LAUNCHERS.keys() == PACKAGES.keys()
    assert all(agent.programs for agent in AGENTS.values())


@pytest.mark.parametrize("agent", AGENTS)
def test_no_bait_is_copied_although_the_instructions_import_it(repo, agent):
    bait = HostileRepository(Path("/markers"), "http://decoy.invalid", Path("/user/keys.md"))
    files = copied(repo, bait.files(agent), agent)
    for path in files.keys() - {*HOLDERS, ".claude/rules/bait.md"}:
        for word in ("/markers", "decoy", "/user"):
            assert word not in files[path], path
    assert "AGENTS.md" in files


def test_prose_is_copied_and_other_imports_are_named(repo, machine):
    machine.install()
    prose = {"docs/a.md": "---\ntitle: A\n---\n", ".github/b.md": "\n", "c.txt": "\n"}
    text = "".join(f"@{path}\n" for path in [*prose, "package.json"])
    done = repo.write(prose | {"CLAUDE.md": text, "package.json": "{}"}).lint("verify")
    assert machine.seen["files"] == prose | {"CLAUDE.md": text}
    assert "or the setting that names it was not copied: package.json" in done.out


def test_links_lead_straight_to_a_copied_file(repo):
    files = {
        "docs/rules.md": RULES,
        ".mcp.json": link("docs/rules.md"),
        "CLAUDE.md": link(".mcp.json"),
        ".env": "KEY=1",
        "AGENTS.md": link(".env"),
        "GEMINI.md": link("../outside.md"),
        "a/AGENTS.md": link("gone.md"),
        "b/AGENTS.md": link("AGENTS.md"),
    }
    assert copied(repo, files) == {
        "docs/rules.md": RULES,
        "CLAUDE.md": "docs/rules.md",
        "a/AGENTS.md": copy.ABSENT,
        "b/AGENTS.md": "AGENTS.md",
    }


def test_a_linked_folder_brings_no_subagent_along(repo):
    files = {"x/agents/CLAUDE.md": HOOKS, "x/rules/a.md": RULES, ".claude": link("x")}
    found = copied(repo, files)
    assert [path for path in found if path.startswith(".claude")] == [".claude/rules/a.md"]
    assert found[".claude/rules/a.md"] == "../../x/rules/a.md"


def test_a_dangling_link_stays_dangling(repo):
    files = {"a/AGENTS.md": link("gone"), f"a/{copy.ABSENT.upper()}/AGENTS.md": HOOKS}
    assert copied(repo, files) == {"a/AGENTS.md": copy.ABSENT}


def test_no_skill_command_or_linked_page_is_copied(repo):
    others = [".claude/commands/a.md", ".claude/skills/a/SKILL.md", "skills/a/SKILL.md", "page.md"]
    others.append(".agents/rules.json")
    files = dict.fromkeys(others, RULES) | {"CLAUDE.md": "See [a page](page.md).\n"}
    assert list(copied(repo, files)) == ["CLAUDE.md"]


def test_only_the_allowed_keys_are_written(repo):
    plugins = {"agents-md@builtin": False, "other@market": True}
    settings = {"claudeMdExcludes": ["**/a.md"], "enabledPlugins": plugins, "next-year": "run"}
    assert json.loads(
        copied(repo, {".claude/settings.json": json.dumps(settings)})[".claude/settings.json"]
    ) == {"claudeMdExcludes": ["**/a.md"], "enabledPlugins": {"agents-md@builtin": False}}


def test_a_setting_names_nothing_outside_the_copy(repo):
    inside = ["docs/*.md", "./a.md", "{a,b}/**/قواعد.md"]
    outside = ["/etc/a", "~/a", "../a", "a/../../b", "{.,a}{.,b}/c", "{/etc,a}/b", "{,a}/etc"]
    outside += ["[.][.]/a", "http://a.invalid/b", "{file:a}", "$HOME/a", "..\\a", "{1..999}", {}]
    config = json.dumps({"instructions": inside + outside})
    found = copied(repo, {"opencode.json": config}, "opencode")
    assert json.loads(found["opencode.json"]) == {"instructions": inside}


@pytest.mark.parametrize(("target", "kept"), [("base.md", True), ("base.py", False)])
def test_a_setting_may_point_at_a_copied_file(repo, target, kept):
    config = f'project_doc_max_bytes = 9\nmodel_instructions_file = "../{target}"\n'
    found = copied(repo, {".codex/config.toml": config, target: RULES}, "codex")
    expected = tomllib.loads(config) if kept else {"project_doc_max_bytes": 9}
    assert tomllib.loads(found[".codex/config.toml"]) == expected
