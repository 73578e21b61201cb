"""`lint context` and `lint map`."""

import json

import pytest

from conformance.cases import write
from loadlint.text.width import width
from support import OTHER, RULES, fill, link


def files(repo, agent, *arguments):
    done = repo.lint("context", *arguments, "--agent", agent, "--format", "json")
    (context,) = json.loads(done.out)["agents"]
    return {file["path"]: file for file in context["files"]}, context


def fates(repo, agent, *arguments):
    return [(path, file["fate"]) for path, file in files(repo, agent, *arguments)[0].items()]


def test_parent_hermes_file_shows_its_real_path(repo):
    repo.write({".hermes.md": RULES, "api/AGENTS.md": OTHER})
    seen, context = files(repo, "hermes", "api")
    assert seen[".hermes.md"]["fate"] == "loaded"
    assert (seen["api/AGENTS.md"]["fate"], seen["api/AGENTS.md"]["by"]) == ("hidden", ".hermes.md")
    assert context["edit"] == ".hermes.md"


def test_overridden_and_blank_files_are_listed(repo):
    repo.write({"AGENTS.md": RULES, "AGENTS.override.md": OTHER, "api/AGENTS.md": " \n"})
    assert fates(repo, "hermes", "api") == [
        ("AGENTS.override.md", "loaded"),
        ("AGENTS.md", "hidden"),
        ("api/AGENTS.md", "blank"),
    ]


def test_file_that_the_chain_cap_removes_is_not_ticked(repo):
    middle = "## Middle\n" + fill(20, "B")
    repo.write({"AGENTS.md": fill(600), "a/AGENTS.md": middle, "a/b/AGENTS.md": fill(300, "C")})
    seen, context = files(repo, "hermes", "a/b")
    lost = seen["a/AGENTS.md"]
    assert (lost["fate"], lost["lost_lines"], lost["lost_headings"]) == (
        "cut",
        [[1, 21]],
        ["Middle"],
    )
    assert context["budget"]["used"] > context["budget"]["limit"] == 20_000


def test_blocked_file_names_the_words(repo):
    repo.write({"AGENTS.md": RULES + "- Workers pull tasks from the queue.\n"})
    assert files(repo, "hermes")[0]["AGENTS.md"]["blocked_by"] == [
        {"line": 5, "words": "pull tasks"}
    ]


def test_imports_and_scopes(repo):
    rule = ".claude/rules/api.md"
    repo.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULES, "api/x.py": ""})
    repo.write({rule: "---\npaths: api/**\n---\n" + OTHER})
    seen, context = files(repo, "claude")
    assert seen["AGENTS.md"]["imported_by"] == "CLAUDE.md"
    assert seen[rule]["waits_for"] == "a read of api/**"
    assert context["edit"] == "AGENTS.md"
    assert (rule, "loaded") in fates(repo, "claude", "--touch", "api/x.py")


def test_home_is_read_only_when_asked(repo, tmp_path, monkeypatch):
    write(tmp_path / "home", {".codex/AGENTS.md": OTHER, ".hermes/AGENTS.md": OTHER})
    write(tmp_path / "elsewhere", {"AGENTS.md": "- From CODEX_HOME.\n"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert fates(repo, "codex") == []
    assert fates(repo, "codex", "--user") == [("~/.codex/AGENTS.md", "loaded")]
    stray = files(repo, "hermes", "--user")[0]["~/.hermes/AGENTS.md"]
    assert stray["reason"] == "no agent reads this file"
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "elsewhere"))
    assert repo.lint("context", "--user", "--agent", "codex", "--print").out.startswith("- From")


@pytest.mark.parametrize(
    ("front_matter", "touched", "fate"),
    [
        ("alwaysApply: true", "README.md", "loaded"),
        ("globs: *.ts", "a.ts", "loaded"),
        ("globs: *.ts", "src/a.ts", "waiting"),
        ("globs: docs/**, **/*.ts", "src/a.ts", "loaded"),
        ("description: Use for releases", "a.ts", "waiting"),
    ],
)
def test_cursor_rules(repo, front_matter, touched, fate):
    repo.write({".cursor/rules/a.mdc": f"---\n{front_matter}\n---\n{RULES}", touched: ""})
    assert fates(repo, "cursor", "--touch", touched) == [(".cursor/rules/a.mdc", fate)]


@pytest.mark.parametrize("command", ["context", "map"])
def test_views_fit_80_columns_and_label_cursor(repo, command):
    deep = "packages/payments-gateway/providers/商店-integration/recorded-responses"
    repo.write({"AGENTS.md": fill(900), f"{deep}/AGENTS.md": fill(900, "B"), ".cursorrules": OTHER})
    repo.write({f"{deep}/CLAUDE.md": link("AGENTS.md")})
    text = repo.lint(command, deep).out
    assert max(map(width, text.splitlines())) <= 80
    assert "unverified" in text


def test_map(repo):
    repo.write({"AGENTS.md": RULES, "CLAUDE.md": link("AGENTS.md"), "api/AGENTS.md": fill(1200)})
    view = json.loads(repo.lint("map", "--format", "json").out)
    rows = {row["path"]: row["agents"] for row in view["files"]}
    assert rows["api/AGENTS.md"] == {
        "hermes": "cut",
        "codex": "cut",
        "claude": "hidden",
        "gemini": "unread",
        "copilot": "later",
        "cursor": "later",
        "opencode": "later",
    }
    assert (rows["AGENTS.md"]["claude"], rows["CLAUDE.md"]["claude"]) == ("same", "start-up")
    heaviest = {agent["agent"]: agent["heaviest"]["folder"] for agent in view["agents"]}
    assert (heaviest["codex"], heaviest["claude"]) == ("api", ".")


def test_map_adds_an_agent_in_use_and_marks_what_it_drops(repo):
    repo.write({".clinerules/ts.md": "---\nglobs: **/*.ts\n---\n" + RULES})
    (row,) = json.loads(repo.lint("map", "--format", "json").out)["files"]
    assert (len(row["agents"]), row["agents"]["cline"]) == (8, "dropped")


def test_a_file_that_cannot_be_read_is_not_called_loaded(repo):
    repo.write({"AGENTS.md": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"})
    file = files(repo, "codex")[0]["AGENTS.md"]
    assert (file["fate"], file["reason"]) == ("unchecked", "lfs")
    (row,) = json.loads(repo.lint("map", "--format", "json").out)["files"]
    assert row["agents"]["codex"] == "unchecked"


def test_an_agent_that_refuses_to_start_says_why(repo):
    assert files(repo.write({"AGENTS.md": RULES}), "codex")[1]["failure"] is None
    seen, context = files(repo.write({".codex/config.toml": "= x"}), "codex")
    assert ".codex/config.toml" in context["failure"]
    assert (seen, context["tokens"]) == ({}, 0)


def test_a_file_in_the_home_shows_that_its_agent_is_in_use(repo, tmp_path):
    def shown(*flags):
        done = repo.lint("context", "--format", "json", *flags)
        return {context["agent"] for context in json.loads(done.out)["agents"]}

    repo.write({"AGENTS.md": RULES})
    write(tmp_path / "home", {".qwen/QWEN.md": OTHER})
    assert shown("--home", tmp_path / "home") ^ shown() == {"qwen"}
    assert shown("--home", tmp_path / "home", "--agent", "codex") == {"codex"}


def test_files_that_the_launch_never_meets_say_what_they_need(repo):
    repo.write({"api/CLAUDE.md": "@docs/more.md\n", "api/docs/more.md": RULES})
    repo.write({"api/AGENTS.md": OTHER, "web/AGENTS.md": OTHER, ".codex/AGENTS.md": OTHER})
    seen, _ = files(repo, "claude")
    for path in ("api/CLAUDE.md", "api/docs/more.md"):
        assert (seen[path]["fate"], seen[path]["waits_for"]) == ("waiting", "a read in api/")
    seen, _ = files(repo, "codex")
    assert seen["api/AGENTS.md"]["reason"] == "needs a launch in api/"
    assert "only in the user's home" in seen[".codex/AGENTS.md"]["reason"]
    assert "web/AGENTS.md" not in files(repo, "codex", "api")[0]


def test_without_a_file_the_one_to_edit_is_in_the_launch_folder(repo):
    repo.write({"api/app.py": ""})
    assert files(repo, "codex")[1]["edit"] == "AGENTS.md"
    assert files(repo, "claude", "api")[1]["edit"] == "api/CLAUDE.md"
