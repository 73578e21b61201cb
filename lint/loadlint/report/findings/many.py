"""One report for several repositories. Each renders its piece, and the pieces are joined."""

import json
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from loadlint.checker.finding import Finding, Report
from loadlint.errors import Severity
from loadlint.report.escape import defuse, printable
from loadlint.report.findings import concise, text
from loadlint.report.findings import json as json_report
from loadlint.report.style import Style
from loadlint.text.phrases import and_list, count

FORMATS = ("text", "concise", "json", "sarif")


class RepositoryResult(NamedTuple):
    """The outcome of checking one of several repositories."""

    name: str
    passed: bool = False
    totals: Mapping[Severity, int] = {}
    pieces: Sequence[Any] = ()  # one for each report that was asked for
    warnings: Sequence[str] = ()
    error: str | None = None
    is_whole: bool = True  # False where a named path gave nothing to read


def piece(kind: str, name: str, report: Report, style: Style, verbose: bool) -> Any:
    if kind == "json":
        document = json.loads(json_report.render(report))
        lists = (key for key in ("findings", "silenced") if key in document)
        return {key: [{"repository": name, **each} for each in document[key]] for key in lists}
    if kind == "sarif":
        from loadlint.report.findings import sarif

        (run,) = json.loads(sarif.render(report, verbose=verbose))["runs"]
        for part in (run, *run["results"]):
            part.setdefault("properties", {})["repository"] = name
        return run
    report = report._replace(findings=[_from_shell(name, each) for each in report.findings])
    if kind == "concise":
        return concise.render(report, verbose=verbose)
    body = text.render(report, style, verbose=verbose, footer=False)
    return body and defuse(style.paint(printable(f"In {name}:"), "bold")) + "\n\n" + body


def _from_shell(name: str, finding: Finding) -> Finding:
    """Make a finding's paths relative to the current folder, so that a terminal can open them."""

    def spelled(path: str) -> str:
        return posixpath.normpath(posixpath.join(name, path))

    related = tuple(place._replace(path=spelled(place.path)) for place in finding.related)
    return finding._replace(path=spelled(finding.path), related=related)


def join(kind: str, results: Sequence[RepositoryResult], number: int) -> str:
    pieces = [result.pieces[number] for result in results if not result.error]
    if kind == "json":
        document: dict[str, Any] = {"version": json_report.VERSION, "findings": []}
        for key, findings in (item for each in pieces for item in each.items()):
            document.setdefault(key, []).extend(findings)
        listed = [{"repository": o.name, "passed": o.passed, "error": o.error} for o in results]
        return json_report.dump(document | {"repositories": listed})
    if kind == "sarif":
        from loadlint.report.findings.sarif import SCHEMA

        runs = pieces + [_failed_run(result) for result in results if result.error]
        return json_report.dump({"$schema": SCHEMA, "version": "2.1.0", "runs": runs})
    return "".join(pieces) + (_summary(results) if kind == "text" else "")


def _failed_run(result: RepositoryResult) -> dict[str, Any]:
    return {
        "tool": {"driver": {"name": "loadlint"}},
        "invocations": [{"executionSuccessful": False}],
        "properties": {"repository": result.name, "error": result.error},
    }


def _summary(results: Sequence[RepositoryResult]) -> str:
    totals: Counter[Severity] = sum((Counter(result.totals) for result in results), Counter())
    levels: tuple[Severity, ...] = ("error", "warning", "note")
    found = and_list(count(totals[level], level) for level in levels if totals[level])
    checked = [o for o in results if not o.error and (o.is_whole or o.totals)]
    affected = sum(bool(result.totals) for result in checked)
    words = f"{found} in {affected:,} of" if found else "No findings in"
    words += f" {len(checked):,} {'repository' if len(checked) == 1 else 'repositories'}."
    words = words if checked else "Nothing was checked in full."
    if empty := [o.name for o in results if not (o.error or o.is_whole)]:
        words += f" In {and_list(empty)}, a path that you named has nothing that an agent reads."
    if broken := [result.name for result in results if result.error]:
        words += f" {and_list(broken)} could not be checked."
    return printable(words) + "\n"
