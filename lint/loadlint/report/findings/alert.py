"""The text and the fingerprint by which GitHub and GitLab track a finding between runs."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from loadlint.checker.finding import Finding
from loadlint.checker.identity import identity


def in_full(finding: Finding) -> str:
    label = f" ({finding.problem.label})" if finding.problem.label else ""
    return f"{finding.message}{label}. Help: {finding.help}."


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Yield each finding with a hash that ignores lines and sizes. Equal ones are numbered."""
    seen: Counter[str] = Counter()
    for finding in findings:
        # Each agent cuts a file at a place of its own, and so has its own finding.
        agents = finding.agents if finding.rule == "truncated-file" else ()
        name = ascii((*identity(finding.rule, finding.problem), agents))
        seen[name] += 1
        yield finding, f"{hashlib.sha256(name.encode()).hexdigest()[:32]}:{seen[name]}"
