"""Paths in several repositories."""

import json
import os
import subprocess
import sys

import pytest

from support import ATTACK, OVERRIDDEN, RULES, Repo, refusal, run

TABLE = """\
Repository  Start-up tokens  Errors  Warnings  Agents
b                         0       0         0  codex
c                        21       0         0  codex
"""


@pytest.fixture
def lint(tmp_path):
    Repo.create(tmp_path / "a").stage(OVERRIDDEN | {".loadlint.yaml": "agents: [codex]"})
    Repo.create(tmp_path / "b").stage(OVERRIDDEN | {".loadlint.yaml": "exclude: [api]"})
    Repo.create(tmp_path / "c").stage({"AGENTS.md": RULES}).write({"AGENTS.md": ATTACK})
    Repo.create(tmp_path / "d").stage({".loadlint.yaml": "agnets: []"})
    return lambda *arguments: run(tmp_path, "lint", "check", *arguments)


def test_each_is_checked_with_its_own_config(lint):
    done = lint("c", "b", "a")
    assert done.code == 1
    assert done.out.startswith("In a:\n\na/api/AGENTS.override.md:1:1: error[committed-override]")
    assert done.out.endswith("\n\n1 error in 1 of 3 repositories.\n")
    assert done.err.startswith("loadlint: c: the staged tree was checked, but AGENTS.md")
    assert lint("b", "c")[:2] == (0, f"{TABLE}\nNo findings in 2 repositories.\n")


def test_a_broken_one_stops_no_other(lint):
    done = lint("d", "nowhere", "a")
    assert done.code == 2
    assert done.out.endswith("1 error in 1 of 1 repository. d and nowhere could not be checked.\n")
    assert "d: error: .loadlint.yaml:1: unknown key" in done.err
    assert "nowhere: error: no such path" in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the hook")
def test_a_repository_that_kills_its_worker_costs_no_other(lint, tmp_path):
    code = """if True:
        import os, sys
        from pathlib import Path
        from loadlint.commands import run

        def die_in_b(event, details, first=os.getpid()):
            if event == "os.scandir" and Path(details[0]).name == "b" and os.getpid() != first:
                os.kill(os.getpid(), 9)

        sys.addaudithook(die_in_b)
        run()
    """
    done = run(tmp_path, sys.executable, "-c", code, "check", "a", "b", "c")
    assert done.code == 2
    assert done.out.endswith("1 error in 1 of 2 repositories. b could not be checked.\n")
    assert "b: error: the process that checked it died twice" in done.err


def test_documents_name_the_repository(lint, tmp_path):
    report = json.loads(lint("a", "b", "d", "--format=json", "--also=sarif=out.sarif").out)
    (finding,) = report["findings"]
    assert (finding["repository"], finding["path"]) == ("a", "api/AGENTS.override.md")
    listed = [(r["repository"], r["passed"], bool(r["error"])) for r in report["repositories"]]
    assert listed == [("a", False, False), ("b", True, False), ("d", False, True)]
    runs = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    assert [each["properties"]["repository"] for each in runs] == ["a", "b", "d"]
    assert [each["invocations"][0]["executionSuccessful"] for each in runs] == [True, True, False]
    assert runs[0]["results"][0]["properties"]["repository"] == "a"


def test_paths_in_one_repository_are_one_run(lint):
    assert lint("a/api", "a/.loadlint.yaml") == lint("a")
    assert lint("a/api", "b", "--format=concise").out.startswith("a/api/AGENTS.override.md:1:1: ")


@pytest.mark.parametrize("flag", ["--fix", "--diff", "--format=github", "--also=gitlab=x"])
def test_what_takes_one_repository_is_refused(lint, flag):
    assert "one at a time" in refusal(lint("a", "b", flag))


def test_progress_needs_a_terminal(lint, tmp_path):
    assert lint("a", "b").err == ""
    ours, theirs = os.openpty()
    subprocess.run(["lint", "check", "a", "b"], cwd=tmp_path, stderr=theirs, check=False)
    assert b"checked 2 of 2 repositories" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_a_folder_of_clones_stands_for_the_clones(lint, tmp_path):
    assert lint(".")[:2] == lint()[:2] == lint("a", "b", "c", "d")[:2]
    assert run(tmp_path, "lint", "map", "b", "c", "--staged")[:2] == (0, TABLE)
    (tmp_path / "AGENTS.md").write_text(RULES)
    assert "its own AGENTS.md was not read" in lint().err


def test_a_shared_entry_is_unused_only_if_no_repository_needs_it(lint, tmp_path):
    entries = (
        f"- {{rule: {rule}, reason: agreed}}\n" for rule in ("committed-override", "stale-link")
    )
    (tmp_path / "team.yaml").write_text("ignore:\n" + "".join(entries))
    found = json.loads(lint("a", "c", "--config=team.yaml", "--format=json").out)["findings"]
    assert [(each["rule"], each["line"]) for each in found] == [("unused-ignore", 3)]
