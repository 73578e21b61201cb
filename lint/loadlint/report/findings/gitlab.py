"""Findings as a GitLab Code Quality report."""

from typing import Any

from loadlint.checker.finding import Finding, Report
from loadlint.report.escape import printable
from loadlint.report.findings.alert import in_full, with_fingerprints
from loadlint.report.findings.json import dump

SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(report: Report, *, verbose: bool = False) -> str:
    # GitLab compares with the target branch's report. So old findings stay in, or they would show
    # as mended, and they come first, so that they keep their numbers.
    findings = [f for f in report.findings if verbose or f.severity != "note"]
    findings.sort(key=lambda finding: finding.new)
    return dump([_issue(finding, name) for finding, name in with_fingerprints(findings)])


def _issue(finding: Finding, fingerprint: str) -> dict[str, Any]:
    return {
        "description": printable(in_full(finding)),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": SEVERITIES[finding.severity],
        "location": {"path": printable(finding.path), "lines": {"begin": finding.line}},
    }
