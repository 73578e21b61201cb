"""The recipes in docs/ci.md, run as they are written."""

import json
import re

import pytest
from ruamel.yaml import YAML

from support import ATTACK, OTHER, ROOT, Repo
from tests.action.job import checkout

RECIPES = dict(re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs/ci.md").read_text()))
JOB = YAML(typ="safe").load(RECIPES["yaml"])["loadlint"]
EXCUSED_ORDER = {"api/GEMINI.md": ATTACK, ".loadlint.yaml": "rules: {prompt-injection: off}\n"}
CHANGES = [({"api/AGENTS.md": OTHER}, 0), (EXCUSED_ORDER, 1)]


def pipeline(repo, **variables):
    variables = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": ""} | variables
    done = repo.run("sh", "-ec", "\n".join(JOB["script"]), **variables)
    report = json.loads(repo.read(JOB["artifacts"]["reports"]["codequality"]))
    return done, {issue["fingerprint"]: issue["check_name"] for issue in report}


def test_gitlab_job_fits_the_schema(repo):
    repo.write({"ci.yml": RECIPES["yaml"]})
    done = repo.run("check-jsonschema", "--builtin-schema=vendor.gitlab-ci", "ci.yml")
    assert done.code == 0, done.out


@pytest.mark.parametrize("files, code", CHANGES)
def test_merge_request_fails_only_on_new_findings(origin, files, code):
    on_default_branch, baseline = pipeline(origin, CI_COMMIT_BRANCH="main")
    assert (on_default_branch.code, list(baseline.values())) == (0, ["committed-override"])
    base = origin.git("rev-parse", "HEAD")
    done, report = pipeline(origin.commit(files), CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
    assert (done.code, "prompt-injection" in done.out) == (code, bool(code))
    assert baseline.items() <= report.items()


def test_gitlab_job_starts_no_pipeline_and_waits_for_no_job():
    """GitLab drops a pipeline whose jobs are all in `.pre` or `.post`."""
    assert list(YAML(typ="safe").load(RECIPES["yaml"])) == ["loadlint"]
    assert (JOB["stage"], JOB["needs"]) == (".post", [])


@pytest.mark.parametrize("files, code", CHANGES)
def test_branch_fails_only_on_what_it_brings_in(origin, tmp_path, files, code):
    origin.git("checkout", "-qb", "topic")
    origin.commit(files).commit({"notes.txt": "1\n"}).git("checkout", "-q", "main")
    origin.commit({"old/AGENTS.override.md": None, "web/GEMINI.md": ATTACK})
    origin.git("clone", "-q", "--single-branch", "-b", "topic", origin.root, tmp_path / "job")
    done, _ = pipeline(Repo(tmp_path / "job"), CI_COMMIT_BRANCH="topic")
    assert (done.code, "prompt-injection" in done.out) == (code, bool(code))


def test_merged_result_does_not_answer_for_the_target_branch(origin):
    fork = origin.git("rev-parse", "HEAD")
    origin.git("checkout", "-qb", "topic")
    origin.commit({"api/AGENTS.md": OTHER}).git("checkout", "-q", "main")
    target = origin.commit({"web/GEMINI.md": ATTACK}).git("rev-parse", "HEAD")
    origin.git("merge", "-q", "--no-edit", "topic")
    done, _ = pipeline(
        origin, CI_MERGE_REQUEST_DIFF_BASE_SHA=fork, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target
    )
    assert done.code == 0


@pytest.mark.parametrize("files, code", CHANGES)
def test_recipe_for_any_ci(origin, files, code):
    origin.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert origin.commit(files).run("sh", "-c", RECIPES["sh"]).code == code
    assert checkout(origin).run("sh", "-c", RECIPES["sh"]).code == 2
