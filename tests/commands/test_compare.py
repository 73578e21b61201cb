"""`lint compare`, on real commits."""

import pytest
from markdown_it import MarkdownIt

from support import OTHER, ROOT, RULES, changes, fill, link, refusal

EXTRA = "- Name each test after the behaviour that it checks.\n"
SCOPED = "---\npaths: [{}]\n---\n" + OTHER
PAGE = (ROOT / "docs/review.md").read_text()
SOURCES = {"src/a.ts": "", "src/deep/b.ts": ""}


def places(entries):
    return [(entry["path"], entry["lines"]) for entry in entries]


def test_an_added_line_is_gained_with_its_tokens(repo):
    repo.commit({"AGENTS.md": RULES}).stage({"AGENTS.md": RULES + EXTRA})
    (change,) = changes(repo, agent="codex")
    assert (change["folder"], change["when"], change["lost"]) == (".", "start-up", [])
    assert places(change["gained"]) == [("AGENTS.md", [[5, 5]])]
    assert (len(RULES), len(RULES + EXTRA)) == (83, 136)
    assert (change["tokens_before"], change["tokens_after"]) == (21, 34)


def test_a_parent_that_grows_starves_its_child(repo):
    repo.commit({"AGENTS.md": fill(1100), "api/AGENTS.md": "## Errors\n" + fill(60, "B")})
    repo.stage({"AGENTS.md": fill(1100) + "## Testing\n" + fill(53, "C")})
    root, api = changes(repo, agent="codex")
    assert (root["lost"], api["folder"]) == ([], "api")
    assert places(api["lost"]) == [("api/AGENTS.md", [[18, 61]])]
    assert f"```text\n{repo.lint('compare', '--agent', 'codex').out}```" in PAGE


def test_every_key_is_documented(repo):
    repo.commit({"AGENTS.md": RULES}).stage({"AGENTS.md": OTHER} | skill("a", folder=".agents"))
    (change,) = changes(repo, agent="codex")
    keys = [*change, *change["gained"][0], *change["lost"][0], *change["skills"][0]]
    assert [key for key in keys if f"`{key}`" not in PAGE] == []


def test_a_new_file_switches_an_old_one_off(repo):
    repo.commit({"AGENTS.md": RULES}).stage({"CLAUDE.md": OTHER})
    (change,) = changes(repo)
    assert change["agent"] == "claude"
    assert change["lost"] == [
        {"path": "AGENTS.md", "lines": [[1, 4]], "reason": "CLAUDE.md switches the file off"}
    ]


def test_an_agent_whose_last_file_goes_is_still_compared(repo):
    repo.commit({"GEMINI.md": RULES}).stage({"GEMINI.md": None})
    (change,) = changes(repo)
    assert (change["agent"], places(change["lost"])) == ("gemini", [("GEMINI.md", [[1, 4]])])


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@more.md\n" + RULES + EXTRA, "more.md": OTHER},
        {"CLAUDE.md": "\ufeff@more.md\r\n\r\n" + RULES.replace("\n", "\r\n")},
        {"CLAUDE.md": link("AGENTS.md"), "AGENTS.md": "@more.md\n" + RULES},
        {"CLAUDE.md": "@more.md\n" + RULES + "\n<!-- a note for people -->\n"},
    ],
)
def test_the_same_text_by_another_route_is_no_change(repo, files):
    repo.commit({"CLAUDE.md": "@more.md\n" + RULES, "more.md": OTHER + EXTRA})
    repo.stage({"CLAUDE.md": None}).stage(files)
    assert changes(repo, agent="claude") == []
    assert repo.lint("compare", "--agent", "claude", "--format", "markdown") == (0, "", "")
    assert repo.lint("compare", "--agent", "claude").out.startswith("No change: Claude Code")


def test_one_edit_at_the_root_of_many_packages_is_one_entry(repo):
    packages = {f"p{n}/AGENTS.md": RULES + fill(1, f"P{n}") for n in range(30)}
    repo.commit({"AGENTS.md": OTHER, "CLAUDE.md": link("AGENTS.md"), **packages})
    repo.stage({"AGENTS.md": OTHER.replace("small", "tiny")})
    assert [(c["folder"], c["launches"]) for c in changes(repo)] == [(".", 31)] * 2
    assert repo.lint("compare").out.splitlines()[:2] == [
        "Codex and Claude Code, when launched in the root or 30 other folders",
        '  edits   AGENTS.md line 4 ("Service")',
    ]
    assert len(repo.lint("compare").out.splitlines()) == 3


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".claude/rules/ts.md": SCOPED.format("lib/**")}, "it waits for a read of lib"),
        ({".claude/rules/ts.md": SCOPED.format("src/deep/**")}, "which leaves out src/a.ts"),
        (dict.fromkeys(SOURCES) | {"lib/a.ts": ""}, "it waits for a read of src"),
    ],
)
def test_a_glob_that_now_misses(repo, files, reason):
    repo.commit({".claude/rules/ts.md": SCOPED.format("src/**"), **SOURCES}).stage(files)
    (change,) = changes(repo, agent="claude")
    assert (change["when"], change["gained"]) == ("on-read", [])
    assert places(change["lost"]) == [(".claude/rules/ts.md", [[4, 7]])]
    assert reason in change["lost"][0]["reason"]


def test_a_glob_that_matches_the_same_files_is_no_change(repo):
    repo.commit({".claude/rules/ts.md": SCOPED.format("src/**"), **SOURCES})
    repo.stage({".claude/rules/ts.md": SCOPED.format("src/**/*.ts"), "src/c.ts": ""})
    assert changes(repo, agent="claude") == []


def test_a_rule_that_gets_a_scope_leaves_start_up(repo):
    repo.commit({".claude/rules/ts.md": OTHER, **SOURCES})
    repo.stage({".claude/rules/ts.md": SCOPED.format("src/**")})
    (change,) = changes(repo, agent="claude")
    assert (change["when"], change["tokens_after"]) == ("start-up", 0)
    assert change["lost"][0]["reason"].startswith("it waits for a read of src")


def test_text_that_now_comes_twice(repo):
    repo.commit({"AGENTS.md": RULES, "api/AGENTS.md": OTHER})
    repo.stage({"AGENTS.md": RULES + EXTRA, "api/AGENTS.md": OTHER + EXTRA})
    assert places(changes(repo, agent="codex")[1]["doubled"]) == [("api/AGENTS.md", [[5, 5]])]
    repo.commit({}).stage({"api/AGENTS.md": OTHER})
    (change,) = changes(repo, agent="codex")
    assert (change["lost"], places(change["undoubled"])) == ([], [("api/AGENTS.md", [[5, 5]])])


def test_a_line_that_loses_a_word_is_gained_in_part(repo):
    repo.commit({"GEMINI.md": RULES}).stage({"GEMINI.md": RULES + "- Ask @alice first.\n"})
    (change,) = changes(repo, agent="gemini")
    assert (change["gained"], places(change["gained_in_part"])) == ([], [("GEMINI.md", [[5, 5]])])


def test_a_setting_that_stops_the_agent_loses_everything(repo):
    repo.commit({"AGENTS.md": RULES}).stage({".codex/config.toml": "= broken"})
    (change,) = changes(repo, agent="codex")
    assert "refuses to start" in change["lost"][0]["reason"]


def skill(name, description="Deploy the shop.", folder=".claude"):
    text = f"---\nname: {name}\ndescription: {description}\n---\nRun the script.\n"
    return {f"{folder}/skills/{name}/SKILL.md": text}


def events(change):
    return [(each["event"], each["name"], each["reason"]) for each in change["skills"]]


def test_skills_enter_and_leave_a_listing(repo):
    repo.commit(skill("deploy") | skill("release") | skill("audit") | {"api/CLAUDE.md": RULES})
    repo.stage(dict.fromkeys(skill("release")) | skill("audit", "Audit it all.") | skill("triage"))
    (change,) = changes(repo, agent="claude")
    assert change["launches"] == 2
    assert change["tokens_before"] > change["tokens_after"] > 0
    assert repo.lint("compare", "--agent", "claude").out.splitlines()[1:4] == [
        "  gains   the skill triage",
        "  edits   the description of the skill audit",
        "  drops   the skill release",
    ]


def test_a_skill_that_breaks_leaves_with_its_reason(repo):
    (path,) = skill("deploy", folder="api/.agents")
    repo.commit(skill("deploy", folder="api/.agents")).stage({path: "Run the script.\n"})
    (change,) = changes(repo, agent="codex")
    ((event, name, reason),) = events(change)
    assert (change["folder"], event, name) == ("api", "left", "deploy")
    assert "front matter" in reason


def test_a_setting_alone_changes_a_listing(repo):
    repo.commit(skill("deploy"))
    repo.stage({".claude/settings.json": '{"skillOverrides": {"deploy": "name-only"}}'})
    (change,) = changes(repo, agent="claude")
    assert events(change) == [("shortened", "deploy", "skillOverrides sets it to name-only")]


def test_a_skill_body_is_no_part_of_the_listing(repo):
    ((path, text),) = skill("deploy").items()
    assert changes(repo.commit({path: text}).stage({path: text + EXTRA})) == []


def test_the_base_is_where_the_branches_part(repo):
    repo.commit({"AGENTS.md": RULES}).git("branch", "topic")
    repo.commit({"AGENTS.md": OTHER}).git("checkout", "-q", "topic")
    repo.commit({"AGENTS.md": RULES + EXTRA})
    for flags in ([], ["--rev", "HEAD"], ["--worktree"]):
        (change,) = changes(repo, "main", *flags, agent="codex")
        assert (places(change["gained"]), change["lost"]) == ([("AGENTS.md", [[5, 5]])], [])


def test_before_the_first_commit_all_is_gained(repo):
    (change,) = changes(repo.stage({"AGENTS.md": RULES}), agent="codex")
    assert (change["tokens_before"], places(change["gained"])) == (0, [("AGENTS.md", [[1, 4]])])


def test_an_unstaged_edit_is_pointed_out(repo):
    done = repo.commit({"AGENTS.md": RULES}).write({"AGENTS.md": OTHER}).lint("compare")
    assert done.out.startswith("No change")
    assert "AGENTS.md has unstaged changes; --worktree" in done.err


def test_unread_text_is_named_and_not_compared(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    done = repo.commit({"AGENTS.md": RULES}).stage({"AGENTS.md": pointer}).lint("compare")
    assert "unread  AGENTS.md: its content could not be read" in done.out
    assert changes(repo) == []


def test_repository_text_stays_text(repo):
    hostile = "@team <img src=x> [a](http://b.example) #1 \x1b[2J"
    repo.commit({}).stage({"::[x](y)/AGENTS.md": f"# {hostile}\n- one\n", "AGENTS.md": hostile})
    blocks = MarkdownIt().parse(repo.lint("compare", "--format", "markdown").out)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text", "strong_open", "strong_close"}
    assert "<img src=x>" in "".join(token.content for token in inline)
    assert "@team" not in "".join(token.content for token in inline)
    assert "\x1b" not in repo.lint("compare").out


def test_bad_input_gets_one_line(repo, tmp_path):
    assert "no such revision: nope" in refusal(repo.commit({}).lint("compare", "nope"))
    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in refusal(type(repo)(tmp_path / "plain").lint("compare"))
