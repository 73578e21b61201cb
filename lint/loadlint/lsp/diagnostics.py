"""Turn a check's findings into the editor's diagnostics."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from loadlint.checker.finding import Finding, Report
from loadlint.errors import RANK
from loadlint.fix.split.helps import CUT
from loadlint.losses.cut import cuts
from loadlint.lsp.places import Places
from loadlint.lsp.session import Failure
from loadlint.report.escape import printable
from loadlint.rule import Related
from loadlint.text.content import Span
from loadlint.text.phrases import count, describe_lines, launched_in

SOURCE = "loadlint"
MOST_IN_A_FILE = 200
SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class Mark(NamedTuple):
    """One place where a finding shows."""

    finding: Finding
    path: str
    span: Span
    message: str
    related: tuple[Related, ...]


def marks_in(report: Report, places: Places) -> dict[str, list[Mark]]:
    marks = defaultdict(list)
    for finding in report.findings:
        span = _span_of(finding, places)
        mark = Mark(finding, finding.path, span, finding.message, finding.related)
        marks[mark.path].append(mark)
    for mark in _starved(report):
        if not any(_covers(other, mark) for other in marks[mark.path]):
            marks[mark.path].append(mark)
    return marks


def _span_of(finding: Finding, places: Places) -> Span:
    first, last = (places.line_span(finding.path, n) for n in (finding.line, finding.end_line))
    if finding.problem.span is None:
        return first
    return Span(first.start + finding.column - 1, last.start + finding.end_column - 1)


def _starved(report: Report) -> Iterator[Mark]:
    """Yield marks for the later files that a cut also drops. Its finding is only in the first."""
    project = report.project
    found = {(f.agents, f.path): f for f in report.findings if f.rule == CUT}
    for agent in project.agents if found else ():
        for cut in cuts(project.runs_of(agent)):
            if not (finding := found.get(((agent.name,), cut.file.real))):
                continue
            cause = Related(finding.path, finding.line, "the cut begins here")
            for path, (file, spans, run) in cut.starved.items():
                if path != finding.path and not project.inventory.skips(file.path):
                    lines = describe_lines(file.content, spans)
                    message = f"{agent.title} drops {lines} {launched_in([run.launch.folder])}"
                    span = Span(spans[0].start, spans[-1].end)
                    yield Mark(finding, path, span, message, (cause,))


def _covers(mark: Mark, other: Mark) -> bool:
    is_alike = (
        mark.finding.rule == other.finding.rule and mark.finding.agents == other.finding.agents
    )
    return is_alike and mark.span.start <= other.span.start and other.span.end <= mark.span.end


def shown(marks: list[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: -RANK[mark.finding.severity])[:MOST_IN_A_FILE]


def for_file(marks: list[Mark], places: Places) -> list[types.Diagnostic]:
    diagnostics = [for_mark(mark, places) for mark in shown(marks)]
    if more := len(marks) - len(diagnostics):
        message = f"{count(more, 'more finding')} in this file; `lint --worktree` lists all"
        where = diagnostics[-1].range
        diagnostics.append(
            types.Diagnostic(where, message, severity=SEVERITIES["note"], source=SOURCE)
        )
    return diagnostics


def for_mark(mark: Mark, places: Places) -> types.Diagnostic:
    finding = mark.finding
    return types.Diagnostic(
        range=places.range(mark.path, mark.span),
        message=f"{printable(mark.message)}\nhelp: {printable(finding.help)}",
        severity=SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        # Editors fade such text.
        tags=[types.DiagnosticTag.Unnecessary] if finding.rule == CUT else None,
        related_information=[_related(each, places) for each in mark.related] or None,
    )


def _related(related: Related, places: Places) -> types.DiagnosticRelatedInformation:
    path = related.path
    where = places.range(path, places.line_span(path, related.line))
    location = types.Location(places.uris(path)[0], where)
    return types.DiagnosticRelatedInformation(location, printable(related.message))


def for_config(failure: Failure, path: str, places: Places) -> types.Diagnostic:
    where = places.range(path, places.line_span(path, failure.line))
    message = printable(failure.message)
    return types.Diagnostic(
        where, message, severity=SEVERITIES["error"], code="invalid-config", source=SOURCE
    )
