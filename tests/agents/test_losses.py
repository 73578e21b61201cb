"""Each agent's own silent losses: the finding, and that following its help brings the text in."""

from typing import NamedTuple

import pytest

from support import ATTACK, RULES, fill, link

TEXT = "- Use named exports.\n"


def rule(head, text=TEXT):
    return f"---\n{head}\n---\n{text}"


class Loss(NamedTuple):
    agent: str
    rule: str
    severity: str
    help: str
    path: str
    broken: object
    mended: object  # the same file's new content, or files by path
    beside: dict = {}  # noqa: RUF012


def cursor(severity, help, broken, mended):
    return Loss("cursor", "bad-scope", severity, help, ".cursor/rules/a.mdc", broken, mended)


def cline(help, broken, mended):
    return Loss(
        "cline", "bad-scope", "warning", help, ".clinerules/a.md", rule(broken), rule(mended)
    )


def moved(agent, old, new, text=TEXT):
    return Loss(
        agent,
        "misplaced-file",
        "warning",
        new.rpartition("/")[2],
        old,
        text,
        {old: None, new: text},
    )


def linked(agent, path):
    real = {path: TEXT, "docs/a.md": link(f"../{path}")}
    broken = link("../../docs/a.md")
    return Loss(
        agent, "broken-symlink", "error", "real file", path, broken, real, {"docs/a.md": TEXT}
    )


ALWAYS, ON = rule("alwaysApply: true"), rule("trigger: always_on")
PARTED = f"# Style\n\n{TEXT}\n---\n\n## Tests\n\n- Keep them small.\n\n---\n\n- Be brief.\n"
QWEN_SETTINGS = ".qwen/settings.json"
LOSSES = [
    cursor("warning", "start the file with front matter", TEXT, ALWAYS),
    cursor("warning", "add ---", "---\nalwaysApply: true\n" + TEXT, ALWAYS),
    cursor("warning", "alwaysApply: true", rule("alwaysApply: True"), ALWAYS),
    cursor(
        "warning",
        "dashes",
        rule("description: a --- b\nglobs: src/**"),
        rule("description: a, b\nglobs: src/**"),
    ),
    *(
        cursor("note", "bare patterns", rule(broken), rule("globs: src/**"))
        for broken in ('globs: ["src/**"]', 'globs: "src/**", "lib/**"', "globs:\n- src/**")
    ),
    cline("`globs` in quotes", "globs: **/*.ts", 'globs: "**/*.ts"'),
    cline("`description` in quotes", "description: Style: short", 'description: "Style: short"'),
    cline("one of the two", "a: 1\na: 2", "a: 1"),
    cline("name in quotes", "name: 2024", 'name: "2024"'),
    cline("`true` or `false`", "disabled: no", "disabled: false"),
    Loss(
        "cline",
        "bad-scope",
        "warning",
        "real front matter",
        ".clinerules/a.md",
        f"---\n{TEXT}---\n- Be brief.\n",
        rule("description: Style", f"---\n{TEXT}---\n- Be brief.\n"),
    ),
    moved("cline", ".clinerules/web/a.md", ".clinerules/web-a.md"),
    moved("cline", ".clinerules/a.mdc", ".clinerules/a.md"),
    Loss(
        "continue",
        "bad-scope",
        "warning",
        "real front matter",
        ".continue/rules/a.md",
        PARTED,
        rule("description: Style", PARTED),
    ),
    Loss(
        "continue",
        "bad-scope",
        "note",
        "alwaysApply: true",
        ".continue/rules/a.md",
        rule("globs: src/**"),
        rule("globs: src/**\nalwaysApply: true"),
    ),
    *(
        Loss(
            "kilo",
            name,
            severity,
            "a $ before",
            "AGENTS.md",
            f"{TEXT}`{token}`\n",
            f"{TEXT}`${token}`\n",
        )
        for name, severity, token in [
            ("blocked-file", "error", "{env:API_KEY}"),
            ("blocked-file", "warning", "{file:../key.txt}"),
            ("broken-import", "warning", "{file:key.txt}"),
        ]
    ),
    linked("kilo", ".kilo/rules/a.md"),
    moved("kilo", ".kilocode/rules/bank/a.md", ".kilocode/rules/bank-a.md"),
    moved("kilo", ".kilo/rules/[x] y.md", ".kilo/rules/x y.md")._replace(help="brackets"),
    moved("kimi", ".kimi/AGENTS.md", ".kimi-code/AGENTS.md"),
    moved("pi", ".pi/AGENTS.md", "AGENTS.md"),
    linked("qwen", ".qwen/rules/a.md"),
    moved("qwen", ".qwen/rules/a.mdc", ".qwen/rules/a.md"),
    Loss(
        "qwen",
        "bad-scope",
        "warning",
        "write a list",
        ".qwen/rules/a.md",
        rule('paths: "src/**, lib/**"'),
        rule('paths: ["src/**"]'),
    ),
    Loss(
        "qwen",
        "ineffective-setting",
        "warning",
        "context.fileName",
        "QWEN.md",
        TEXT,
        {QWEN_SETTINGS: '{"context": {"fileName": ["AGENTS.md", "QWEN.md"]}}'},
        {QWEN_SETTINGS: '{"context": {"fileName": "AGENTS.md"}}'},
    ),
    Loss(
        "vibe",
        "ineffective-setting",
        "warning",
        "remove this line",
        ".vibe/config.toml",
        "include_project_context = false\n",
        "",
        {"AGENTS.md": TEXT},
    ),
    Loss(
        "vibe",
        "ineffective-setting",
        "warning",
        "move its text",
        ".vibe/config.toml",
        'system_prompt_id = "team"\n',
        {".vibe/config.toml": "", ".vibe/prompts/team.md": None, "AGENTS.md": RULES + TEXT},
        {".vibe/prompts/team.md": TEXT},
    ),
    Loss(
        "windsurf",
        "bad-scope",
        "warning",
        "`globs:`",
        ".windsurf/rules/a.md",
        rule("trigger: glob"),
        rule("trigger: glob\nglobs: *.ts"),
    ),
    *(
        Loss("antigravity", "bad-scope", "warning", "`trigger`", ".agents/rules/a.md", broken, ON)
        for broken in (TEXT, rule("trigger: alwaysOn"))
    ),
    moved("antigravity", ".agent/rules/web/a.md", ".agent/rules/web-a.md", ON),
    Loss(
        "kiro",
        "bad-scope",
        "warning",
        "`fileMatchPattern:`",
        ".kiro/steering/a.md",
        rule("inclusion: fileMatch"),
        rule('inclusion: fileMatch\nfileMatchPattern: ["src/**"]'),
    ),
    Loss(
        "kiro",
        "bad-scope",
        "warning",
        "blank lines",
        ".kiro/steering/a.md",
        "\n" + rule("inclusion: fileMatch\nfileMatchPattern: src/**"),
        rule("inclusion: fileMatch\nfileMatchPattern: src/**"),
    ),
]


def prompt(repo, agent, *more):
    return repo.lint("context", "--agent", agent, "--print", *more).out


@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: f"{loss.agent}: {loss.help}")
def test_loss_is_found_and_its_help_ends_it(repo, loss):
    repo.stage({"AGENTS.md": RULES, "src/a.ts": "1\n", **loss.beside, loss.path: loss.broken})
    (found,) = repo.findings("--agent", loss.agent, notes=True)
    assert (found["rule"], found["severity"], found["path"]) == (
        loss.rule,
        loss.severity,
        loss.path,
    )
    assert loss.help in found["help"]
    mended = loss.mended if isinstance(loss.mended, dict) else {loss.path: loss.mended}
    repo.stage(dict.fromkeys(mended)).stage({p: text for p, text in mended.items() if text})
    assert repo.found("--agent", loss.agent, notes=True) == []
    assert TEXT in prompt(repo, loss.agent, "--touch", "src/a.ts")


@pytest.mark.parametrize("globs", [' "**/*.ts"', "\n  - src/**", " lib/**, src/**"])
def test_cursor_attaches_the_forms_that_its_sdk_reads(repo, globs):
    repo.stage({".cursor/rules/a.mdc": "\n" + rule(f"globs:{globs}"), "src/a.ts": "1\n"})
    assert repo.found() == []
    assert TEXT not in prompt(repo, "cursor")
    assert TEXT in prompt(repo, "cursor", "--touch", "src/a.ts")


def test_cursor_leaves_out_repeats_and_ignored_files(repo):
    files = {"AGENTS.md": RULES, "api/CLAUDE.md": f"\n{RULES}\n", "api/CLAUDE.local.md": "- Own.\n"}
    repo.stage(files | {"api/AGENTS.md": TEXT, ".cursorignore": "/api/AGENTS.md\n"})
    assert prompt(repo, "cursor", "api").split() == f"{RULES} - Own.".split()


@pytest.mark.parametrize(
    ("agent", "path", "head", "limit"),
    [
        ("cursor", "AGENTS.md", "", 102_400),
        ("antigravity", "AGENTS.md", "", 24_000),
        ("windsurf", "AGENT.md", "", 16_384),
        ("windsurf", ".devin/rules/a.md", "---\ntrigger: always_on\n---\n", 16_384),
        ("windsurf", ".devin/rules/a.md", "---\nglobs: [src/**]\n---\n", 16_384),
    ],
)
def test_a_limit_cuts_from_its_first_unit_too_many(repo, agent, path, head, limit):
    text = fill(limit // 20)[: limit - 1] + "é"  # one character, two bytes
    fitting = text[1:]
    repo.stage({path: head + fitting, "src/a.ts": "1\n"})
    assert repo.found("--agent", agent) == []
    (found,) = repo.stage({path: f"{head}x{fitting}"}).findings("--agent", agent)
    assert (found["rule"], found["severity"]) == ("truncated-file", "warning")
    assert "é" not in prompt(repo, agent, "--touch", "src/a.ts")


def test_antigravity_counts_includes_where_they_stand(repo):
    repo.stage({"AGENTS.md": f"# A\n@[More](more.md)\n{TEXT}", "more.md": rule("a: b", fill(900))})
    sent = prompt(repo, "antigravity")
    assert sent.split()[:4] == ["#", "A", "-", "A00001"]
    assert sent.split()[-4] == "A00857"  # the last line that fits
    assert TEXT not in sent


def test_antigravity_loads_registered_rules(repo):
    manifest = '{"entries": [{"path": ".agents/rules", "include_only": ["web/a.md"]}]}'
    repo.stage({".agents/rules/web/a.md": ON, ".agents/rules.json": manifest})
    assert repo.found("--agent", "antigravity") == []
    assert TEXT in prompt(repo, "antigravity")


@pytest.mark.parametrize(
    ("trusted", "arrive"), [("", [True, True]), ("/api", [False, True]), ("/web", [False, False])]
)
def test_vibe_reads_from_the_trusted_folder_down(repo, tmp_path, trusted, arrive):
    repo.stage({"AGENTS.md": RULES, "api/AGENTS.md": TEXT})
    (home := tmp_path / "home/.vibe").mkdir(parents=True)
    (home / "trusted_folders.toml").write_text(f'trusted = ["{repo.root}{trusted}"]\n')
    sent = prompt(repo, "vibe", "api", "--home", home.parent)
    assert [RULES in sent, TEXT in sent] == arrive


@pytest.mark.parametrize(
    "files",
    [
        {".zed/settings.json": "{}", "CLAUDE.md": link("AGENTS.md"), "AGENT.md": TEXT},
        {".agents/rules/a.md": TEXT},
        {".devin/wiki.json": "{}", "opencode.json": "{}", "AGENTS.md": RULES + "{env:KEY}\n"},
        {".clinerules/workflows/a.md": TEXT, ".clinerules/off.md": rule("disabled: true")},
    ],
)
def test_no_finding_without_a_loss_to_an_agent_in_use(repo, files):
    assert repo.stage({"AGENTS.md": RULES} | files).found(notes=True) == []


def test_a_trigger_shows_that_antigravity_is_in_use(repo):
    repo.stage({"AGENTS.md": RULES, ".agents/rules/a.md": TEXT, ".agents/rules/b.md": ON})
    assert repo.found() == [("bad-scope", ".agents/rules/a.md")]


@pytest.mark.parametrize("include", ["{file:notes/a.cfg}", "@[Notes](notes/a.cfg)"])
def test_included_files_are_scanned(repo, include):
    repo.stage({"AGENTS.md": f"{RULES}{include}\n", "notes/a.cfg": ATTACK})
    assert repo.found() == [("prompt-injection", "notes/a.cfg")]


@pytest.mark.parametrize("path", ["api/a.cfg", "docs/a.cfg"])
def test_imports_are_scanned_beside_a_link_and_beside_its_target(repo, path):
    name = "api/.github/copilot-instructions.md"  # which Copilot CLI alone reads
    repo.stage({name: link("../../docs/x/real.md"), "docs/x/real.md": "@../a.cfg\n", path: ATTACK})
    assert ("prompt-injection", path) in repo.found()


def test_copilot_sends_front_matter_and_repeats_text_across_folders_on_a_read(repo):
    scoped = rule("applyTo: api/**")
    files = {"AGENTS.md": RULES, "api/AGENTS.md": RULES, "api/CLAUDE.md": RULES}
    repo.stage(files | {".github/instructions/a.instructions.md": scoped})
    sent = prompt(repo, "copilot", "--touch", "api/a.ts")
    assert (sent.count(RULES), sent.count(scoped)) == (2, 1)


@pytest.mark.parametrize(
    ("agent", "winner", "loser"),
    [
        ("cline", ".cline/rules/a.md", ".clinerules/A.md"),
        ("kilo", ".kilo/rules/a.md", ".kilocode/rules/a.md"),
        ("windsurf", ".devin/rules/a.md", ".windsurf/rules/a.md"),
    ],
)
def test_a_rule_hides_its_namesake_until_that_is_renamed(repo, agent, winner, loser):
    repo.stage({"AGENTS.md": RULES, winner: rule("trigger: always_on", "- Be brief.\n"), loser: ON})
    assert repo.found() == [("shadowed-file", loser)]
    assert repo.stage({loser: None, loser.replace(".md", "2.md"): ON}).found() == []
    assert TEXT in prompt(repo, agent)
