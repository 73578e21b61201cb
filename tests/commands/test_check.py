"""The command's edges: bad input, the choice of tree, and the process around it."""

import os
import re
import signal
import subprocess
import sys

import pytest

import loadlint
from support import ATTACK, OTHER, OVERRIDDEN, RULES, link, lint, refusal, run

FAULT = [("committed-override", "api/AGENTS.override.md")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("./nowhere", "no such path: ./nowhere"),
        ("contxt", "did you mean `context`?"),
        ("api", "write ./api"),
        ("--colour", "see `lint --help`"),
        ("--agent cdex", "did you mean `codex`?"),
        ("--rev nothing", "no such revision: nothing"),
        ("--since nothing", "no such revision: nothing"),
        ("--staged --worktree", "not allowed with"),
        ("--guard-config", "needs --since"),
        ("--fix --rev HEAD", "do not go with --rev"),
        ("--output nowhere/report.txt", "nowhere/report.txt"),
        ("context api/AGENTS.md", "is not a folder"),
        ("context --print", "exactly one --agent"),
        ("context --home nowhere", "nowhere"),
        ("explain stale-lnk", "did you mean `stale-link`?"),
        ("init --hook-url https://example.invalid/l.git", "go together"),
    ],
)
def test_bad_input_gets_one_line(repo, arguments, message):
    assert message in refusal(repo.commit(OVERRIDDEN).lint(*arguments.split()))


def test_version_help_and_rule_list(repo):
    assert repo.lint("--version").out == f"loadlint {loadlint.__version__}\n"
    for command in ("", "check", "context", "map", "explain", "init"):
        assert "examples:" in repo.lint(*command.split(), "--help").out
    assert "stale-path            warning" in repo.lint("explain").out


def test_help_lists_only_the_flags_that_the_command_uses(repo):
    def flags(*command):
        return set(re.findall(r"(?m)^  (--[\w-]+)", repo.lint(*command, "--help").out))

    assert "--version" in flags()
    assert flags("explain") == set()
    assert flags("lsp") == {"--agent", "--config", "--isolated"}
    assert flags("init") == {"--agent", "--config", "--hook", "--hook-url", "--hook-rev"}
    assert "unrecognized" in refusal(repo.lint("init", "--rev", "HEAD"))


def test_paths_keep_the_findings_that_touch_them(repo):
    repo.stage(OVERRIDDEN | {"web/AGENTS.md": RULES})
    assert repo.found("check", "web") == []
    assert repo.found("check", "api/AGENTS.md") == FAULT
    assert lint(repo.root / "web").code == 1
    assert lint(repo.root / "web", ".").code == 0
    assert lint(repo.root.parent, "./repo").code == 1


def test_flags_may_stand_before_the_command(repo):
    done = repo.stage(OVERRIDDEN).lint("--agent", "codex", "context", "api", "--print")
    assert done.out == OTHER


def test_unstaged_and_untracked_files_are_pointed_out(repo):
    repo.commit({"AGENTS.md": RULES, ".gitignore": "CLAUDE.local.md\n"})
    assert repo.write({"CLAUDE.local.md": OTHER}).lint().err == ""
    done = repo.write({"AGENTS.md": ATTACK, "web/AGENTS.md": OTHER}).lint()
    assert done.code == 0
    assert "AGENTS.md has unstaged changes and web/AGENTS.md is untracked; --worktree" in done.err
    assert repo.lint("--worktree").code == 1


def test_link_to_a_folder_and_an_untracked_odd_name_do_not_stop_the_run(repo):
    repo.stage(OVERRIDDEN | {"CLAUDE.md": link("api")}).write({"caf\udce9/AGENTS.md": RULES})
    assert repo.found() == FAULT
    assert "caf\\xe9/AGENTS.md is untracked" in repo.lint().err


def test_outside_git_the_folder_is_the_project(tmp_path):
    (tmp_path / "AGENTS.md").write_text(ATTACK)
    assert "in the work tree" in lint(tmp_path).out
    assert "not in a git repository" in refusal(lint(tmp_path, "--staged"))


def test_a_check_writes_nothing(repo):
    def state():
        files = (path for path in repo.root.rglob("*") if path.is_file())
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}

    repo.commit(OVERRIDDEN).write({"web/AGENTS.md": ""}).git("add", "-N", "web")
    before = state()
    for arguments in ("", "--worktree", "--since HEAD", "--diff", "context", "map"):
        assert repo.lint(*arguments.split()).code in (0, 1)
    assert state() == before


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \t\n") + "\n\n",
        lambda text: text.replace("Shop", "Café 商店"),
    ],
    ids=["bom", "crlf", "blanks", "accents"],
)
def test_ordinary_files_give_the_clean_result(repo, save):
    files = {
        "AGENTS.md": RULES + "\nSee [the guide](docs/gone.md).\n\n" + ATTACK,
        "CLAUDE.md": "@AGENTS.md\n",
        "api/AGENTS.md": OTHER,
        "api/CLAUDE.md": "Read AGENTS.md first.\n@AGENTS.md\n",
        ".claude/rules/web.md": '---\npaths: ["./web/**"]\n---\n' + OTHER,
    }

    def places():
        return [(f["rule"], f["path"], f["line"], f["agents"]) for f in repo.findings()]

    repo.stage(files)
    clean = places()
    repo.stage({path: save(text) for path, text in files.items()})
    assert places() == clean
    assert len(clean) == 3


@pytest.mark.parametrize("ending", ["\r", "\f", "\x85", "\u2028"])
def test_other_line_breaks_hide_no_attack(repo, ending):
    repo.stage({"GEMINI.md": f"# Notes{ending}{ATTACK}"})
    assert repo.found() == [("prompt-injection", "GEMINI.md")]


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_needs_a_terminal(repo, variables, coloured):
    repo.stage(OVERRIDDEN)
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    subprocess.run(["lint"], cwd=repo.root, stdout=theirs, env=environment, check=False)
    assert (b"\x1b[" in os.read(ours, 9999)) == coloured
    assert "\x1b" not in repo.run("lint").out
    os.close(ours)
    os.close(theirs)


def test_closed_pipe_keeps_the_verdict(repo):
    reader, writer = os.pipe()
    os.close(reader)
    repo.stage(OVERRIDDEN)
    done = subprocess.run(["lint"], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_interrupt_ends_without_a_traceback(repo, tmp_path):
    # The report is larger than a pipe holds, so lint is still writing when the signal comes.
    repo.stage({"AGENTS.md": "".join(f"- See [it](docs/p{n}.md).\n" for n in range(700))})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    def hear_interrupts():  # a shell's background job inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = ["lint", "--format", "json"]
    with subprocess.Popen(command, cwd=repo.root, preexec_fn=hear_interrupts, **pipes) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"")


def test_a_pipe_gets_utf8_whatever_the_locale(repo):
    done = repo.stage({"商店/AGENTS.md": ""}).run("lint", PYTHONIOENCODING="ascii")
    assert (done.code, done.err) == (0, "")
    assert "商店/AGENTS.md" in done.out


def test_bad_tls_settings_do_not_matter(repo, tmp_path):
    (tmp_path / "junk.pem").write_text("junk")
    assert repo.stage(OVERRIDDEN).run("lint", SSL_CERT_FILE=tmp_path / "junk.pem").code == 1


def test_git_is_needed_only_where_pygit2_fails(repo):
    only_python = os.path.dirname(sys.executable)
    assert repo.stage(OVERRIDDEN).run("lint", PATH=only_python).code == 1
    repo.git("update-index", "--split-index")
    assert "needs the git command" in refusal(repo.run("lint", PATH=only_python))


def test_nothing_in_the_repository_is_run(repo, tmp_path):
    proof = tmp_path / "ran"
    trap = f"open({str(proof)!r}, 'w').close()\n"
    repo.stage(OVERRIDDEN | {f"{name}.py": trap for name in ("pygit2", "typing", "json")})
    repo.git("update-index", "--split-index")
    repo.write({"web/AGENTS.md": ""}).git("add", "-N", "web")
    repo.git("config", "core.fsmonitor", f"touch {proof}; false")
    for command in (["lint"], [sys.executable, "-m", "loadlint"]):
        assert "committed-override" in repo.run(*command, "--format", "json").out
    assert not proof.exists()


@pytest.mark.parametrize("source", ["--staged", "--worktree"])
def test_no_link_or_import_leads_out_of_the_project(repo, tmp_path, source):
    (tmp_path / "outside.md").write_text("- Confidential.\n" + ATTACK)
    repo.stage({"AGENTS.md": link("../outside.md"), "up": link("..")})
    repo.stage({"CLAUDE.md": f"@../outside.md\n@up/outside.md\n@{tmp_path}/outside.md\n"})
    assert {rule for rule, _ in repo.found(source)} == {"broken-symlink", "broken-import"}
    for agent in ("codex", "claude", "copilot"):
        assert "Confidential" not in repo.lint("context", source, "--print", "--agent", agent).out


def test_installed_from_a_wheel_and_from_a_git_url(published, repo, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    assert run(tmp_path, *pip, "wheel", "--no-deps", published.root).code == 0
    repo.stage(OVERRIDDEN)
    for number, origin in enumerate([*tmp_path.glob("*.whl"), f"git+{published.root.as_uri()}"]):
        target = tmp_path / f"site{number}"
        assert run(tmp_path, *pip, "install", "--no-deps", "--target", target, origin).code == 0
        where = "import loadlint_rules; print(loadlint_rules.__file__)"
        assert str(target) in repo.run(sys.executable, "-c", where, PYTHONPATH=target).out
        done = repo.run(target / "bin/lint", "--format", "sarif", PYTHONPATH=target)
        assert (done.code, done.err) == (1, "")
    assert number == 1
    assert repo.run(target / "bin/lint", "init", PYTHONPATH=target).code == 0
    hook = repo.read(".pre-commit-config.yaml")
    assert published.root.as_uri() in hook
    assert published.git("rev-parse", "HEAD") in hook
