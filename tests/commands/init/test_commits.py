"""After `lint init` and the commands that it prints, each real manager judges real commits."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from support import OTHER, RULES, Repo, link, refusal

HUSKY = Path(sys.prefix, "node_modules/husky/bin.js")
OVERRIDE = {"AGENTS.override.md": OTHER}
THEIRS = "git config team.ran yes"  # the hook that the team had before
LOCAL_HOOK = f'id: t, name: t, entry: "{THEIRS}", language: system, pass_filenames: false'
TEAMS = {
    "none": {},
    "pre-commit": {
        ".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  - {{{LOCAL_HOOK}}}\n"
    },
    "prek": {
        "prek.toml": '[[repos]]\nrepo = "local"\nhooks = [\n  {\n    id = "t",\n    name = "t",\n'
        f'    entry = "{THEIRS}",\n    language = "system",\n'
        "    pass_filenames = false,\n  },\n]\n"
    },
    "husky": {
        ".husky/pre-commit": f"{THEIRS}\nexit 0\n",
        "package.json": json.dumps({"scripts": {"prepare": "husky"}}),
    },
    "lefthook": {"lefthook.yml": f"pre-commit:\n  jobs:\n    - run: {THEIRS}\n"},
    "git": {".githooks/pre-commit": f"#!/bin/sh\nexec {THEIRS}\n"},
}
MANAGERS = [name for name in TEAMS if name != "none"]
HOOKS = ".pre-commit-config.yaml"
LOCAL = "repos:\n- repo: local\n  hooks:\n  - {name: t, language: system, pass_filenames: false, "
MENTIONS = {
    "husky": {".husky/pre-commit": 'echo "to do: loadlint"\ntrue .loadlint.yaml\n'},
    "pre-commit entry": {HOOKS: LOCAL + "id: t, entry: true .loadlint.yaml}\n"},
    "pre-commit id": {HOOKS: LOCAL + "id: loadlint-config, entry: 'true'}\n"},
    "pre-commit by hand": {HOOKS: LOCAL + "id: t, entry: loadlint, stages: [manual]}\n"},
    "lefthook glob": {"lefthook.yml": "pre-commit: {jobs: [{run: 'true', glob: .loadlint.*}]}"},
    "lefthook name": {"lefthook.yml": "pre-commit: {commands: {loadlint: {run: echo loadlint}}}"},
}
CALLS = {
    "husky": {".husky/pre-commit": "cd . && loadlint --since HEAD\n"},
    "pre-commit": {HOOKS: LOCAL + "id: t, entry: loadlint}\n"},
    "lefthook group": {"lefthook.yml": "pre-commit: {jobs: [{group: {jobs: [{run: loadlint}]}}]}"},
    "lefthook script": {
        "lefthook.yml": "pre-commit: {jobs: [{script: all.sh, runner: sh}]}",
        ".lefthook/pre-commit/all.sh": "exec loadlint\n",
    },
}


def follow(repo, done):
    """Run the commands that `init` printed last."""
    assert done.code == 0, done.err
    for command in done.out.partition("Next, in the repository's root:\n\n")[2].splitlines():
        if command.split()[0] == "npm":
            if not HUSKY.exists():
                pytest.skip("husky is not installed; `make test` installs it with npm")
            command = f"node {HUSKY}"  # all that the team's `prepare` script does
        result = repo.run("sh", "-c", command)
        assert result.code == 0, result.out + result.err
    return repo


def use_team_folder(repo):
    (repo.root / ".githooks/pre-commit").chmod(0o755)
    repo.git("config", "core.hooksPath", ".githooks")


def own_hook(repo, name):
    """Give the clone a hook of its own, as Git LFS does."""
    repo.write({f".git/hooks/{name}": "#!/bin/sh\ngit config own.ran yes\n"})
    (repo.root / ".git/hooks" / name).chmod(0o755)


def has_run(repo, whose):
    """Has the hook run since the last question?"""
    return repo.run("git", "config", "--unset", f"{whose}.ran").code == 0


def set_up(repo, manager, files=(), flags=()):
    repo.commit({"AGENTS.md": RULES, **TEAMS[manager], **dict(files)})
    if manager == "git":
        use_team_folder(repo)
    done = commit(follow(repo, repo.lint("init", *flags)))
    assert done.code == 0, done.out + done.err
    assert repo.git("status", "--porcelain") == ""
    return repo


def commit(repo, files=(), **variables):
    repo.write(dict(files)).git("add", "-A")
    return repo.run("git", "commit", "-m", "change", **variables)


def is_refused(done, rule="committed-override"):
    return done.code == 1 and f"[{rule}]" in done.out + done.err


@pytest.mark.parametrize("manager", TEAMS)
def test_bad_commit_is_refused_and_the_teams_hook_still_runs(repo, manager):
    set_up(repo, manager)
    assert (repo.run("git", "config", "team.ran").out == "yes\n") == (manager != "none")
    assert is_refused(commit(repo, OVERRIDE))
    done = commit(repo, {"AGENTS.override.md": None, "notes.txt": "1\n"})
    assert done.code == 0
    assert "staged tree" not in done.out + done.err
    again = repo.lint("init")
    assert again.out.startswith("Nothing to change")
    assert "Next" not in again.out
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("manager", TEAMS)
def test_merge_and_deletion_are_checked(repo, manager):
    set_up(repo, manager, {"rules.md": RULES}, ["--agent", "claude"]).git("branch", "side")
    assert commit(repo, {"rules.md": None}).code == 0
    repo.git("checkout", "-q", "side")
    assert commit(repo, {"CLAUDE.md": link("rules.md")}).code == 0
    assert is_refused(repo.run("git", "merge", "--no-edit", "main"), "broken-symlink")
    repo.git("merge", "--abort")
    assert is_refused(commit(repo, {"rules.md": None}), "broken-symlink")


@pytest.mark.parametrize("manager", TEAMS)
def test_commit_that_only_changes_a_type_is_checked(repo, manager):
    set_up(repo, manager, {"CLAUDE.md": RULES}).write({"CLAUDE.md": None})
    assert is_refused(commit(repo, {"CLAUDE.md": link("gone.md")}), "broken-symlink")


def test_lefthook_filters_and_script_folder(repo):
    config = "source_dir: tools\npre-commit:\n  exclude: ['*']\n  files: 'true'\n"
    set_up(repo, "none", {"lefthook.yml": config})
    assert is_refused(commit(repo, OVERRIDE))


def merge(repo):
    """Merge a side branch without a conflict, and say whether the team's hook ran for that."""
    repo.git("checkout", "-qb", "side")
    repo.commit({"side.txt": "1\n"}).git("checkout", "-q", "main")
    has_run(repo, "team")
    assert repo.run("git", "merge", "--no-ff", "--no-edit", "side").code == 0
    return has_run(repo, "team")


@pytest.mark.parametrize("manager", MANAGERS)
def test_teams_hook_does_not_start_on_merges(repo, manager):
    assert not merge(set_up(repo, manager))


def test_hook_that_the_team_adds_later_does_not_start_on_merges(repo):
    text = set_up(repo, "none").read(HOOKS) + f"      - {{{LOCAL_HOOK}}}\n"
    assert commit(repo, {HOOKS: text}).code == 0
    assert has_run(repo, "team")
    assert not merge(repo)


@pytest.mark.parametrize("stage", ["pre-push", "pre-merge-commit"])
def test_teams_choice_of_stages_holds(repo, stage):
    text = f"default_install_hook_types: [{stage}]\n" + TEAMS["pre-commit"][HOOKS]
    set_up(repo, "none", {HOOKS: text})
    assert not has_run(repo, "team")
    assert merge(repo) == (stage == "pre-merge-commit")
    assert is_refused(commit(repo, OVERRIDE))


def test_merge_script_takes_the_args_of_the_hook_that_is_there(repo):
    ours = "id: l, name: l, entry: loadlint, language: system, pass_filenames: false"
    text = TEAMS["pre-commit"][HOOKS] + f"  - {{{ours}, args: [--fail-on=never]}}\n"
    set_up(repo, "none", {HOOKS: text}).stage(OVERRIDE)
    done = repo.run(".git/hooks/pre-merge-commit")
    assert (done.code, "[committed-override]" in done.out) == (0, True)


@pytest.mark.parametrize("name", ["pre-commit", "pre-push"])
@pytest.mark.parametrize("manager", MANAGERS)
def test_clones_own_hook_still_runs(repo, tmp_path, manager, name):
    own_hook(repo.commit({"AGENTS.md": RULES, **TEAMS[manager]}), name)
    done = repo.lint("init")
    if manager == "husky" or (manager, name) == ("lefthook", "pre-commit"):
        assert f"{manager} would switch off {name} in .git/hooks" in refusal(done)
        assert repo.git("status", "--porcelain") == ""
        done = repo.lint("init", "--hook", "git")
    assert commit(follow(repo, done)).code == 0
    repo.git("push", "-q", Repo.create(tmp_path / "remote", "--bare").root, "main")
    assert has_run(repo, "own")
    assert is_refused(commit(repo, OVERRIDE))


def test_team_folder_gets_the_hook_but_is_not_switched_on(repo):
    repo.commit({"AGENTS.md": RULES, **TEAMS["git"]})
    assert commit(follow(repo, repo.lint("init"))).code == 0
    assert not has_run(repo, "team")
    assert is_refused(commit(repo, OVERRIDE))
    use_team_folder(repo)  # as in a teammate's clone
    assert is_refused(commit(repo))


def test_clones_link_to_the_teams_script_is_kept(repo):
    repo.commit({"AGENTS.md": RULES, **TEAMS["git"]})
    (repo.root / ".githooks/pre-commit").chmod(0o755)
    done = repo.write({".git/hooks/pre-commit": link("../../.githooks/pre-commit")}).lint("init")
    assert "by hand" not in done.out
    assert is_refused(commit(repo, OVERRIDE))


def test_script_that_was_switched_off_stays_off(repo):
    done = repo.write({".git/hooks/pre-commit": "#!/bin/sh\nfalse\n"}).lint("init")
    assert "git skips .git/hooks/pre-commit" in done.out
    assert commit(follow(repo, done)).code == 0


@pytest.mark.parametrize("files", MENTIONS.values(), ids=MENTIONS)
def test_mention_of_loadlint_is_no_hook(repo, files):
    set_up(repo, "none", files)
    assert is_refused(commit(repo, OVERRIDE))


@pytest.mark.parametrize("files", CALLS.values(), ids=CALLS)
def test_teams_own_call_is_not_doubled(repo, files):
    done = commit(follow(repo, repo.commit(files).lint("init")), OVERRIDE)
    assert (done.code, (done.out + done.err).count("[committed-override]")) == (1, 1)


@pytest.mark.parametrize("manager", MANAGERS)
def test_old_findings_pass_and_new_ones_do_not(repo, manager):
    set_up(repo, manager, OVERRIDE)
    assert is_refused(commit(repo, {"api/AGENTS.override.md": ""}), "blank-override")


@pytest.mark.parametrize("manager", MANAGERS)
def test_hook_works_off_the_path_and_says_when_loadlint_is_missing(repo, manager, system_path):
    set_up(repo, manager)
    assert repo.run("git", "grep", "-F", sys.prefix).code == 1
    assert is_refused(commit(repo, OVERRIDE, PATH=system_path))
    (repo.root / ".git/loadlint").unlink()  # as in a teammate's clone
    assert is_refused(commit(repo))
    done = commit(repo, {"AGENTS.override.md": None, "notes.txt": "1\n"}, PATH=system_path)
    assert done.code == 1
    assert (done.out + done.err).count("loadlint is missing") == 1
    assert follow(repo, repo.lint("init")).git("status", "--porcelain") == "A  notes.txt"
    assert commit(repo, PATH=system_path).code == 0


def test_git_hooks_of_the_clone_serve_a_linked_worktree(repo, system_path):
    repo.commit({"AGENTS.md": RULES}).git("worktree", "add", "-qb", "side", "../linked café")
    linked = Repo(repo.root.with_name("linked café"))
    done = linked.lint("init", "--hook", "git")
    assert "each clone needs `lint init`" in " ".join(done.out.split())
    assert commit(follow(linked, done), PATH=system_path).code == 0
    assert is_refused(commit(linked, OVERRIDE, PATH=system_path))
    assert is_refused(commit(repo, OVERRIDE))


def test_first_commit_of_a_new_repository(repo):
    follow(repo, repo.write({"CLAUDE.md": RULES}).lint("init", "--hook", "git"))
    assert "agents: [claude]" in repo.read(".loadlint.yaml")
    assert commit(repo).code == 0


def test_failure_of_the_teams_own_script_still_counts(repo):
    repo.commit({"AGENTS.md": RULES, ".githooks/pre-commit": "#!/bin/sh\nfalse"})
    use_team_folder(repo)
    assert commit(follow(repo, repo.lint("init"))).code == 1


def test_script_with_crlf_keeps_its_flags(repo):
    set_up(repo, "husky", {".husky/pre-commit": "# Ours.\r\n", **OVERRIDE})
    assert is_refused(commit(repo, {"api/AGENTS.override.md": ""}), "blank-override")


@pytest.mark.parametrize("name", ["lefthook.toml", ".config/lefthook.yaml", ".lefthook.json"])
def test_lefthook_in_each_format(repo, name):
    texts = {
        ".toml": f'[pre-commit.commands.t]\nrun = "{THEIRS}"\n',
        ".yaml": f"pre-commit:\n    commands:\n        t:\n            run: {THEIRS}\n",
        ".json": json.dumps({"pre-commit": {"commands": {"t": {"run": THEIRS}}}}, indent=2),
    }
    set_up(repo, "none", {name: texts[Path(name).suffix]})
    assert repo.git("config", "team.ran") == "yes"
    assert is_refused(commit(repo, OVERRIDE))


@pytest.mark.parametrize("name", [".pre-commit-config.yml", "ci/hooks.yaml"])
def test_pre_commit_config_under_another_name(repo, name):
    if name.startswith("ci/"):  # only the installed hook can tell of this one
        assert repo.run("pre-commit", "install", "--config", name).code == 0
    set_up(repo, "none", {name: "repos: []\n"})
    assert not (repo.root / ".pre-commit-config.yaml").exists()
    assert is_refused(commit(repo, OVERRIDE))


def test_local_hook_takes_args(repo):
    text = (
        set_up(repo, "none").read(".pre-commit-config.yaml") + "        args: [--fail-on=never]\n"
    )
    done = commit(repo, {".pre-commit-config.yaml": text, **OVERRIDE})
    assert (done.code, "[committed-override]" in done.err) == (0, True)


def test_pre_commit_installs_loadlint_from_the_given_address(repo, published, system_path):
    address = ["--hook-url", published.root, "--hook-rev", published.git("rev-parse", "HEAD")]
    files = {"ours.yaml": "rules: {committed-override: off}\n"}
    set_up(repo, "none", files, [*address, "--config", "ours.yaml"])
    assert commit(repo, OVERRIDE, PATH=system_path).code == 0
    done = commit(repo, {"api/AGENTS.md": b"caf\xe9\n"}, PATH=system_path)
    assert is_refused(done, "bad-encoding")


def test_hook_reads_the_config_that_init_was_given(repo):
    files = {"ci/our lint.yaml": "fail-on: never\n"}
    set_up(repo, "git", files, ["--config", "ci/our lint.yaml"])
    assert repo.read("ci/our lint.yaml") == "agents: [codex]\nfail-on: never\n"
    assert commit(repo, OVERRIDE).code == 0


def test_hook_outlives_uvx_and_its_cache(repo, published, system_path, tmp_path, monkeypatch):
    cache = tmp_path / "uv"
    monkeypatch.setenv("UV_CACHE_DIR", str(cache))
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    uvx = ["uv", "tool", "run", "--from", f"git+{published.root.as_uri()}", "loadlint"]
    repo.commit({"AGENTS.md": RULES})
    follow(repo, repo.run(*uvx, "init", "--hook", "git"))
    assert commit(repo, PATH=system_path).code == 0
    assert is_refused(commit(repo, OVERRIDE, PATH=system_path))

    shutil.rmtree(cache)
    assert is_refused(repo.run("git", "commit", "-am", "change", PATH=system_path))
    repo.write({"AGENTS.override.md": None, "AGENTS.md": OTHER})
    assert repo.run("git", "commit", "-am", "change", PATH=system_path).code == 0
    assert repo.git("ls-files").split() == [".loadlint.yaml", "AGENTS.md"]

    # pre-commit needs no launcher: it is given the address that uvx was.
    assert repo.run(*uvx, "init", "--hook", "pre-commit").code == 0
    assert f"rev: {published.git('rev-parse', 'HEAD')}" in repo.read(".pre-commit-config.yaml")


def test_removed_installation_is_named_in_one_line(repo, system_path, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "removed/python"))
    repo.lint("init", "--hook", "git")
    done = commit(repo, PATH=system_path)
    assert (done.code, done.err) == (1, "loadlint is missing; install it and run lint init\n")
