"""The agents, the manager and the form of the hook that `lint init` picks."""

import json
import sys

import pytest
from ruamel.yaml import YAML

from loadlint.agents import all_agents
from support import ATTACK, OTHER, RULES, fill, link, lint, refusal

CONFIG = ".loadlint.yaml"
HOOKS = ".pre-commit-config.yaml"
REMOTE = ("--hook-url", "https://github.com/shop/loadlint.git", "--hook-rev", "v1")
LEFTHOOK = {"lefthook.yml", ".lefthook/pre-commit/loadlint", ".lefthook/pre-merge-commit/loadlint"}


def listed(repo):
    return YAML().load(repo.read(CONFIG))["agents"]


def said(done):
    return " ".join(done.out.split())


def left_out(done):
    return said(done).partition("Left out: ")[2].partition(".")[0].split(", ")


def hook_ids(repo):
    return [hook["id"] for each in YAML().load(repo.read(HOOKS))["repos"] for hook in each["hooks"]]


def changed(repo):
    repo.git("add", "-A")
    return set(repo.git("diff", "--cached", "--name-only").split()) - {CONFIG}


def test_list_holds_whom_the_repository_shows_and_the_rest_is_named(repo):
    done = repo.commit({"CLAUDE.md": RULES}).write({"GEMINI.md": RULES}).lint("init")
    assert listed(repo) == ["claude", "gemini"]
    assert left_out(done) == [a.name for a in all_agents() if a.name not in listed(repo)]


@pytest.mark.parametrize("agent", [a for a in all_agents() if a.programs], ids=lambda a: a.name)
def test_agent_on_the_path_is_listed(repo, agent, system_path):
    (system_path / agent.programs[0]).symlink_to(system_path / "false")
    assert f"{agent.name} (on PATH)" in repo.lint("init").out
    assert listed(repo) == [agent.name]


def test_list_ends_the_warnings_for_an_unused_hermes(repo):
    assert repo.commit({"AGENTS.md": fill(1000)}).found() == [("truncated-file", "AGENTS.md")]
    assert "has no findings" in repo.lint("init").out
    assert listed(repo) == ["codex"]
    assert hook_ids(repo) == ["loadlint"]
    assert repo.stage({}).found() == []


def test_list_is_written_beside_ignores_that_it_leaves_in_use(repo):
    config = "ignore: [{rule: committed-override, path: 'api/**', reason: r}]\n"
    repo.commit({"AGENTS.md": fill(1000), "api/AGENTS.override.md": OTHER, CONFIG: config})
    assert repo.found() == [("truncated-file", "AGENTS.md")]
    repo.lint("init")
    assert repo.stage({}).found() == []


@pytest.mark.parametrize("state", ["commit", "write"])
def test_codex_stays_while_it_has_an_error(repo, state):
    getattr(repo, state)({"AGENTS.md": fill(1300), "CLAUDE.md": link("AGENTS.md")})
    assert "codex (assumed, and it has an error today)" in said(repo.lint("init"))
    assert listed(repo) == ["claude", "codex"]
    assert hook_ids(repo) == ["loadlint-new" if state == "commit" else "loadlint"]
    assert repo.stage({}).lint().code == 1


def test_error_that_a_listed_agent_shares_does_not_list_codex(repo):
    done = repo.commit({"AGENTS.md": ATTACK, "CLAUDE.md": link("AGENTS.md")}).lint("init")
    assert listed(repo) == ["claude"]
    assert "hides" not in done.out


@pytest.mark.parametrize(
    ("files", "flags", "error"),
    [
        ({"AGENTS.md": fill(1300)}, ["--agent=claude"], "truncated-file in AGENTS.md"),
        ({"AGENTS.md": RULES, "CLAUDE.md": OTHER}, [], "shadowed-file in CLAUDE.md"),
    ],
)
def test_error_that_the_list_hides_is_named(repo, files, flags, error):
    assert repo.commit(files).lint().code == 1
    words = said(repo.lint("init", *flags))
    assert "This list hides 1 error" in words
    assert error in words


def test_hook_fits_the_config_that_stays(repo):
    repo.commit({CONFIG: "agents: [codex]\n", "AGENTS.md": fill(1300)})
    assert "has 1 error" in repo.lint("init", "--agent", "claude").out
    assert hook_ids(repo) == ["loadlint-new"]


def test_given_agents_are_the_list(repo):
    repo.commit({"CLAUDE.md": RULES})
    assert "did you mean" in refusal(repo.lint("init", "--agent", "codx"))
    repo.lint("init", "--agent", "codex", "--agent", "hermes")
    assert sorted(listed(repo)) == ["codex", "hermes"]


def test_config_without_a_list_gains_one(repo):
    repo.commit({CONFIG: "# Ours.\r\nhermes: {max-chars: 30000}\r\n"}).lint("init")
    assert repo.read(CONFIG) == "# Ours.\r\nagents: [hermes]\r\nhermes: {max-chars: 30000}\r\n"


@pytest.mark.parametrize(
    ("text", "flags", "advice"),
    [
        ("agents: [gemini]\n", [], False),
        ("agents: [gemini]\n", ["--agent", "claude"], True),
        ("ignore: [{rule: committed-override, path: 'api/**', reason: r}]\n", [], True),
    ],
)
def test_config_is_kept_where_it_has_a_list_or_ignores(repo, text, flags, advice):
    files = {CONFIG: text, "CLAUDE.md": RULES, "api/AGENTS.override.md": OTHER}
    done = repo.commit(files).lint("init", *flags)
    assert repo.read(CONFIG) == text
    assert ("\nagents: [claude]\n" in done.out) == advice


@pytest.mark.parametrize("severity", ["error", "warning"])
def test_findings_today_bring_the_only_new_hook(repo, severity):
    config = f"rules: {{committed-override: {severity}}}\n"
    done = repo.commit({"api/AGENTS.override.md": OTHER, CONFIG: config}).lint("init", *REMOTE)
    assert f"has 1 {severity};" in done.out
    assert "fails only on errors that a commit adds" in said(done)
    assert hook_ids(repo) == ["loadlint-new"]


def test_workflow_is_printed_until_there_is_one(repo):
    assert "uses: shop/loadlint@v1" in repo.lint("init", *REMOTE).out
    repo.write({".github/workflows/loadlint.yml": "", CONFIG: None})
    assert "uses:" not in repo.lint("init", *REMOTE).out


def test_nothing_is_staged_and_no_manager_is_started(repo):
    repo.commit({HOOKS: "repos: []\n"}).lint("init")
    assert repo.git("diff", "--cached") == ""
    assert not (repo.root / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize(
    ("switch", "expected"),
    [
        ("true", {".husky/pre-commit", ".husky/pre-merge-commit"}),
        ("pre-commit install", {HOOKS}),
        ("prek install", {HOOKS}),
        ("lefthook install", LEFTHOOK),
        ("git config core.hooksPath tools", {"tools/pre-commit", "tools/pre-merge-commit"}),
        (
            "git config core.hooksPath web/.husky/_",
            {"web/.husky/pre-commit", "web/.husky/pre-merge-commit"},
        ),
    ],
)
def test_manager_that_runs_in_this_clone_comes_first(repo, switch, expected):
    lefthook = "pre-commit:\n  jobs:\n    - run: 'true'\n"
    repo.commit({HOOKS: "repos: []\n", "lefthook.yml": lefthook, ".husky/pre-commit": "true\n"})
    assert repo.run(*switch.split()).code == 0
    done = repo.lint("init")
    assert changed(repo) == expected
    assert "install" not in switch or f"  {switch}\n" in done.out  # for the merge hook


@pytest.mark.parametrize(
    ("manager", "expected"),
    [("lefthook", LEFTHOOK), ("prek", {HOOKS}), ("pre-commit", {HOOKS}), ("git", set())],
)
def test_flag_picks_the_manager(repo, manager, expected):
    done = repo.commit({".husky/pre-commit": "true\n"}).lint("init", "--hook", manager)
    assert changed(repo) == expected
    assert manager == "git" or f"  {manager} install\n" in done.out


def test_git_hook_that_husky_would_overwrite_is_refused(repo):
    repo.git("config", "core.hooksPath", ".husky/_")
    assert "--hook husky" in refusal(repo.lint("init", "--hook", "git"))


def test_what_would_keep_the_hook_from_running_is_said(repo, system_path, monkeypatch):
    repo.commit({HOOKS: "ci: {}\nrepos: []\n", "lefthook.yml": "pre-commit: {skip: [merge]}\n"})
    assert "`skip` under `pre-commit`" in repo.lint("init").out
    monkeypatch.setenv("PATH", str(system_path))
    done = repo.lint("init", "--hook", "pre-commit")
    assert "pre-commit is not on PATH" in done.out
    assert "`ci: skip`" in done.out


def test_outside_git(tmp_path):
    assert "git init" in refusal(lint(tmp_path, "init", "--hook", "git"))
    assert lint(tmp_path, "init").code == 0
    assert (tmp_path / HOOKS).exists()
    assert not (tmp_path / ".git").exists()


def test_address_that_does_not_work_is_refused(repo):
    assert "no such repository" in refusal(repo.lint("init", "--hook-url=../x", "--hook-rev=v1"))
    assert "go together" in refusal(repo.lint("init", "--hook-rev=v1"))


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    def record(url):
        (folder := tmp_path / "loadlint-1.dist-info").mkdir()
        commit = {"vcs": "git", "commit_id": "abc"}
        (folder / "direct_url.json").write_text(json.dumps({"url": url, "vcs_info": commit}))
        monkeypatch.syspath_prepend(tmp_path)

    return record


def written(repo):
    return b"".join(path.read_bytes() for path in repo.root.rglob("*") if path.is_file())


@pytest.mark.parametrize("is_given", [True, False])
@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://me:SECRET@example.invalid/l.git", "https://example.invalid/l.git"),
        ("https://SECRET@example.invalid:8443/l.git", "https://example.invalid:8443/l.git"),
        ("HTTP://me@shop:SECRET@#?@example.invalid/l.git", "HTTP://example.invalid/l.git"),
        ("ssh://git:SECRET@example.invalid/l.git", "ssh://git@example.invalid/l.git"),
        ("git:SECRET@example.invalid:l.git", "git@example.invalid:l.git"),
        ("git@example.invalid:shop/l.git", "git@example.invalid:shop/l.git"),
        ("https://example.invalid/l.git?private_token=SECRET", None),
        ("https://example.invalid/l.git#SECRET", None),
        ("https://me:SECRET/1@example.invalid/l.git", None),
        ("SECRET@example.invalid/l.git", None),
    ],
)
def test_token_in_an_address_is_written_nowhere(repo, installed_from, is_given, url, public):
    flags = ["--hook-url", url, "--hook-rev", "abc"] if is_given else installed_from(url) or []
    for manager in ("pre-commit", "husky", "lefthook", "git"):
        done = repo.lint("init", "--hook", manager, *flags)
        assert done.code == (2 if is_given and not public else 0)
        assert "SECRET" not in done.out + done.err
        assert ("credential helper" in said(done)) == (is_given and public not in (None, url))
    assert b"SECRET" not in written(repo)
    if public:
        assert f"repo: {public}\n    rev: abc\n" in repo.read(HOOKS)
        assert f"install it from {public} and" in repo.read(".husky/pre-commit")


def test_temporary_copy_that_nothing_can_fetch_again_is_named(
    repo, tmp_path, monkeypatch, system_path
):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "environment"))
    monkeypatch.setenv("PATH", str(system_path))
    assert "temporary" in repo.lint("init", "--hook", "git").out
