"""Healthy layouts give no finding, and one fault gives one."""

import pytest

from skill_files import CLAUDE_SKILL, SHARED_SKILL, SKILL, many
from support import OTHER, RULES, link
from trial import using

BRIDGED = {"AGENTS.md": RULES, "CLAUDE.md": link("AGENTS.md")}
HEALTHY = {
    "agents-file-points-to-claude": {
        "AGENTS.md": "See CLAUDE.md.\n",
        "CLAUDE.md": RULES,
        ".loadlint.yaml": "agents: [claude]",
    },
    "ignored-bridges": BRIDGED | {"api/AGENTS.md": OTHER, ".gitignore": "*/CLAUDE.md\n"},
    "nested-file-that-holds-only-sometimes": BRIDGED
    | {"AGENTS.md": RULES + "Read `api/AGENTS.md` only if the switch is on.\n"}
    | {"api/AGENTS.md": OTHER},
    "import-that-reads-as-a-sentence": {
        "AGENTS.md": RULES + "Follow @docs/a.md in each change.\n",
        "docs/a.md": OTHER,
    },
    "copy-with-its-own-name-and-links": {
        "AGENTS.md": RULES + "- AGENTS.md links [the guide](docs/a.md).\n",
        "CLAUDE.md": RULES + "- CLAUDE.md links [the guide](./docs/a.md).\n",
        "docs/a.md": OTHER,
    },
    "skill-that-a-plugin-offers": BRIDGED
    | {".claude-plugin/plugin.json": "{}", "skills/prune/SKILL.md": SKILL}
    | {".agents/skills": link("../skills")},
    "skills-that-call-commands-in-their-own-ways": BRIDGED
    | {CLAUDE_SKILL: SKILL + "- Then run /spec:apply.\n"}
    | {SHARED_SKILL: SKILL + "- Then run $spec-apply.\n"},
    "a-set-of-skills-for-each-agent": BRIDGED
    | using("claude", "codex")
    | many(".claude/skills", 3)
    | {
        path.replace("row", "bin"): text.replace("row-", "bin-")
        for path, text in many(".codex/skills", 3).items()
    },
    "import-of-a-file-that-arrives-anyway": {
        "CLAUDE.md": "@docs/a.md\n",
        ".claude/rules/a.md": "Follow @docs/a.md here.\n",
        "docs/a.md": OTHER,
    },
    "an-editor's-own-link": {"AGENTS.md": "See [it](cci:7://file:///home/a/app.toml:0:0).\n"},
    "archived-skill": BRIDGED | {".claude/skills/archive/prune/SKILL.md": SKILL},
    "readme-among-subagents": BRIDGED | {".claude/agents/README.md": "# Agents\n\n---\nname: a\n"},
    "template": BRIDGED | {"cli/templates/app/AGENTS.md": "", "testdata/AGENTS.override.md": ""},
    "fixture": BRIDGED | {"tests/fixtures/case/AGENTS.override.md": OTHER},
    "skill-payload": BRIDGED | {"skills/a/SKILL.md": OTHER, "skills/a/AGENTS.md": OTHER},
    "handles-are-no-imports": {
        "CLAUDE.md": "Ask @alice about @types/node and a@example.invalid.\n"
    },
    "generated-import": {"CLAUDE.md": "@build/api.md\n", ".gitignore": "build/\n"},
    "links-that-are-no-paths": {
        "AGENTS.md": "[a](https://example.invalid/a.md) [b](#top) [c](url) [d](path/to/x.md)\n"
        "`[e](gone.md)` [f](/docs/start) [g](../sibling/README.md)\n\n```\n[h](gone.md)\n```\n"
    },
    "sample-link": {"AGENTS.md": "- Link to other rules.\n  - Example: [db](rules/db.md)\n"},
    "link-from-the-root": {"a/AGENTS.md": "[x](docs/a%20b.md#top)\n", "docs/a b.md": OTHER},
    "copies-that-name-their-own-agent": {
        "AGENTS.md": RULES + "- Codex reads this AGENTS.md.\n",
        "CLAUDE.md": RULES.replace("Shop", "Claude") + "- Claude Code reads this CLAUDE.md.\n",
        **using("codex", "claude"),
    },
    "copy-with-other-line-breaks": {
        "AGENTS.md": RULES + "Keep each\nfixture small.\n",
        "GEMINI.md": "\ufeff" + RULES.replace("\n", "\r\n") + "Keep each fixture small.\r\n",
    },
    "bridges-with-lines-of-their-own": {
        "AGENTS.md": RULES,
        "docs/a.md": OTHER,
        "CLAUDE.md": "@AGENTS.md\n@docs/a.md\n- Plan first.\n",
        "GEMINI.md": "@AGENTS.md\n@docs/a.md\n- Search first.\n",
    },
    "one-rule-for-two-agents": {
        ".claude/rules/a.md": "---\npaths: src/**\n---\n" + OTHER,
        ".cursor/rules/a.mdc": "---\nglobs: src/**\n---\n" + OTHER,
        **using("claude", "cursor"),
    },
    "each-person-makes-their-own": {"AGENTS.md": RULES, ".gitignore": "GEMINI.md\n"}
    | using("gemini"),
    "setting-names-the-shared-file": {
        "AGENTS.md": RULES,
        ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}',
    },
    "careful-globs": {
        ".cursor/rules/a.mdc": "---\nglobs: *.ts, **/*.ts\n---\n- A.\n",
        "a/b.ts": "",
    },
    "scoped-page-that-is-named": {
        "CLAUDE.md": "Read .claude/docs/api.md first.\n",
        ".claude/docs/api.md": "---\npaths: api/**\n---\n" + OTHER,
    },
    "scoped-skill": {
        "CLAUDE.md": RULES,
        ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: A.\npaths: api/**\n---\n" + OTHER,
    },
    "bare-cursor-globs": {".cursor/rules/a.mdc": "---\nglobs: **/*.ts\n---\n" + OTHER},
}


@pytest.mark.parametrize("files", HEALTHY.values(), ids=HEALTHY)
def test_healthy(repo, files):
    assert repo.stage(files).found() == []


def test_bridge_to_a_hidden_file_is_no_second_fault(repo):
    repo.stage({"AGENTS.md": RULES, "CLAUDE.md": "@AGENTS.md\n", ".hermes.md": OTHER})
    assert repo.found() == [("shadowed-file", "AGENTS.md")]


def test_skipped_files_are_counted(repo):
    assert "2 skipped files" in repo.stage(HEALTHY["template"]).lint().out


def test_only_the_trees_own_ignore_rules_count(repo):
    repo.stage({"AGENTS.md": "[notes](notes.md)\n"}).write({".git/info/exclude": "notes.md\n"})
    assert repo.write({".gitignore": "notes.md\n"}).found() == [("stale-link", "AGENTS.md")]
    assert repo.stage({}).found() == []


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        (".codex/config.toml", "project_doc_max_bytes = [", "ineffective-setting"),
        (".codex/config.toml", 'project_doc_max_bytes = "big"', "ineffective-setting"),
        (".gemini/settings.json", '{"context": ', "ineffective-setting"),
        (".claude/settings.json", "[" * 100_000, "unchecked-file"),
        (".claude/settings.json", '{"model": ', "ineffective-setting"),
        ("opencode.json", "{instructions}", "ineffective-setting"),
        (".claude/rules/a.md", "---\npaths:\n  - **/*.ts\n---\n- Rule.\n", "bad-scope"),
        (".github/instructions/a.instructions.md", '---\napplyTo: "*.ts\n---\n- A.\n', "bad-scope"),
    ],
    ids=range(8),
)
def test_malformed_agent_file_gives_one_finding(repo, path, text, rule):
    assert repo.stage({"AGENTS.md": RULES, path: text}).found() == [(rule, path)]


def test_a_stale_link_is_led_to_the_folder_that_moved(repo):
    repo.stage({"AGENTS.md": "[a](db/README.md)\n", "README.md": "", "infra/db/README.md": ""})
    assert repo.findings()[0]["help"].startswith("point the link at infra/db/README.md")
