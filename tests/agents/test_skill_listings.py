"""The listings of skills against what the real agents sent."""

import json

import pytest

from conformance.cases import build, context_arguments, read_cases
from support import SCENARIOS, lint

CASES = read_cases(SCENARIOS / "skill-listings.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recording(case, tmp_path):
    root, home = build(case, tmp_path)
    arguments = [each for each in context_arguments(case, root, home) if each != "--print"]
    is_stored = any(path.startswith(case["cwd"] + "/") for path in ["./", *case["files"]])
    is_stored = is_stored and case.get("git", True)
    for source in ["--worktree", "--staged"] if is_stored else ["--worktree"]:
        done = lint(root, *arguments, "--format", "json", source)
        assert done.code == 0, done.err
        (agent,) = json.loads(done.out)["agents"]
        assert all(skill["listed"] or skill["reason"] for skill in agent["skills"])
        # The recordings leave out the user's own skills, and Claude Code's commands.
        kinds = ("skill", "command") if case["agent"] == "copilot" else ("skill",)
        listed = [
            {"path": s["real_path"], "name": s["name"], "description_chars": s["description_chars"]}
            for s in agent["skills"]
            if s["listed"] and s["kind"] in kinds and not s["path"].startswith("~")
        ]
        assert sorted(listed, key=lambda skill: skill["path"]) == case["observed"], source
