"""Findings as SARIF 2.1.0, within the limits of GitHub code scanning."""

import os
import re
from typing import Any
from urllib.parse import quote

import attr
import sarif_om as om

from loadlint import __version__
from loadlint.checker.finding import Finding, Report
from loadlint.checker.registry import Rule
from loadlint.errors import RANK
from loadlint.report.escape import printable
from loadlint.report.findings.alert import in_full, with_fingerprints
from loadlint.report.findings.anchor import displayable
from loadlint.report.findings.json import dump

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
MAX_RESULTS = 25_000
MAX_RELATED = 20


def render(report: Report, *, verbose: bool = False) -> str:
    findings = [f for f in report.findings if verbose or f.severity != "note"]
    kept = sorted(findings, key=lambda f: (not f.new, -RANK[f.severity]))[:MAX_RESULTS]
    indexes = {rule.id: index for index, rule in enumerate(report.rules)}
    results = [
        _result(finding, fingerprint, report, indexes[finding.rule])
        for finding, fingerprint in with_fingerprints(kept)
    ]
    notes = []
    if left_out := len(findings) - len(kept):
        text = f"{left_out:,} findings were left out: code scanning takes {MAX_RESULTS:,} results."
        notes.append(om.Notification(message=om.Message(text=text)))
    driver = om.ToolComponent(
        name="loadlint",
        version=__version__,
        semantic_version=__version__,
        rules=[_rule(rule) for rule in report.rules],
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        results=results,
        column_kind="unicodeCodePoints",
        invocations=[
            om.Invocation(execution_successful=True, tool_execution_notifications=notes or None)
        ],
    )
    return dump(_plain(om.SarifLog(schema_uri=SCHEMA, version="2.1.0", runs=[run])))


def _plain(value: Any) -> Any:
    """Serialise sarif-om objects. `level` is always kept, or the rule's default would apply."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not attr.has(type(value)):
        return value
    fields = ((field, getattr(value, field.name)) for field in attr.fields(type(value)))
    return {
        field.metadata["schema_property_name"]: _plain(item)
        for field, item in fields
        if item is not None
        and not isinstance(field.default, attr.Factory)  # type: ignore[arg-type]
        and (item != field.default or field.name == "level")
    }


def _rule(rule: Rule) -> Any:
    page = rule.page()
    opening = " ".join(page.partition("## What it finds")[2].strip().partition("\n\n")[0].split())
    return om.ReportingDescriptor(
        id=rule.id,
        name=rule.id.title().replace("-", ""),
        short_description=om.MultiformatMessageString(text=rule.summary),
        full_description=om.MultiformatMessageString(text=opening[:1000] or rule.summary),
        help=om.MultiformatMessageString(text=page, markdown=page),
        default_configuration=om.ReportingConfiguration(
            level=rule.severity or "warning", enabled=rule.severity is not None
        ),
        # No `security-severity`: GitHub would rank the rule's warnings as high as its errors.
        properties={"tags": ["security" if rule.security else "correctness"]},
    )


def _literal(text: str) -> str:
    """Escape braces and brackets, which SARIF reads as placeholders and links."""
    text = re.sub(r"[][\\]", r"\\\g<0>", printable(text))
    return text.replace("{", "{{").replace("}", "}}")


def _location(path: str, region: Any, **more: Any) -> Any:
    artifact = om.ArtifactLocation(uri=quote(os.fsencode(path)))
    place = om.PhysicalLocation(artifact_location=artifact, region=region)
    return om.Location(physical_location=place, **more)


def _first_line(finding: Finding) -> Any:
    """Return one line, since a pull request shows an alert only if it changed all of its lines."""
    line, start, end = finding.line, finding.column, finding.end_column
    if finding.end_line > line:
        content = finding.problem.file.content
        _, end = content.position(content.line_span(line).end)
    return om.Region(start_line=line, start_column=start, end_line=line, end_column=end)


def _result(finding: Finding, fingerprint: str, report: Report, rule_index: int) -> Any:
    tree = report.project.tree
    shown = displayable(finding, tree)
    sentences, related = [_literal(in_full(shown))], []
    for number, (path, line, text) in enumerate(finding.related[:MAX_RELATED], 1):
        # GitHub shows a related place only where the message links it.
        sentences.append(f"[{_literal(path)}:{line}]({number}): {_literal(text)}.")
        region, message = om.Region(start_line=line), om.Message(text=_literal(text))
        related.append(_location(tree.look(path).real, region, id=number, message=message))
    return om.Result(
        rule_id=finding.rule,
        rule_index=rule_index,
        level=finding.severity,
        message=om.Message(text="\n".join(sentences)),
        locations=[_location(shown.path, _first_line(shown))],
        related_locations=related or None,
        partial_fingerprints={"loadlint/v1": fingerprint},
        baseline_state=("new" if finding.new else "unchanged") if report.since else None,
        properties={"agents": list(finding.agents)},
    )
