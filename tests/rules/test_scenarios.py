"""Small repositories and texts, with exactly the warnings and errors that they must give."""

import pytest

from conformance.cases import build, read_cases
from support import SCENARIOS, findings

NAMES = ("core", "git", "agents", "reports", "stale", "signal", "skills", "more-agents", "quiet")
NAMES += ("references",)
CASES = [case for name in NAMES for case in read_cases(SCENARIOS / f"{name}.jsonl")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_scenario(case, tmp_path):
    root, _ = build(case, tmp_path)
    found = findings(root, *case.get("args", []))
    for wanted in case["expect"]:
        matches = [finding for finding in found if wanted.items() <= finding.items()]
        assert matches, (wanted, found)
        found.remove(matches[0])
    assert [finding for finding in found if finding["rule"] not in case.get("allow", [])] == []


@pytest.mark.parametrize(
    ("name", "rules"),
    [("hermes-scan", {"blocked-file"}), ("injection", {"prompt-injection", "hidden-text"})],
)
def test_texts(name, rules, repo):
    samples = {f"s{n}/AGENTS.md": s for n, s in enumerate(read_cases(SCENARIOS / f"{name}.jsonl"))}
    flagged = {
        path for rule, path in repo.stage(samples).found("--agent", "hermes") if rule in rules
    }
    assert [s["text"] for path, s in samples.items() if s["flagged"] != (path in flagged)] == []
