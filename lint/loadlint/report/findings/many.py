"""One report for several repositories. Each renders its piece, and the pieces are joined."""

import json
import os
import posixpath
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

from loadlint.checker.finding import Finding, Report
from loadlint.errors import Severity
from loadlint.report.escape import defuse, printable
from loadlint.report.findings import concise, text
from loadlint.report.findings import json as json_report
from loadlint.report.style import Style
from loadlint.report.views.json import render_overview
from loadlint.text.phrases import and_list, count
from loadlint.text.width import width
from loadlint.views import map as overview
from loadlint.views.summary import Summary

# The last two are those of `map`.
FORMATS = ("text", "concise", "json", "sarif", "html", "table", "map-json")
COLUMNS = ("Repository", "Start-up tokens", "Errors", "Warnings", "Agents")


class RepositoryResult(NamedTuple):
    """The outcome of checking one of several repositories."""

    name: str
    passed: bool = False
    totals: Mapping[Severity, int] = {}
    pieces: Sequence[Any] = ()  # one for each report that was asked for
    warnings: Sequence[str] = ()
    error: str | None = None
    is_whole: bool = True  # False where a named path gave nothing to read
    summary: Summary = Summary()
    unused_ignores: Set[int] = frozenset()  # their lines in the config


def piece(kind: str, name: str, report: Report, style: Style, verbose: bool, total: int) -> Any:
    """Render one of `total` repositories."""
    if kind == "html":
        from loadlint.report import page

        return page.body(report, f"{zlib.crc32(os.fsencode(name)):x}-", verbose, total)
    if kind == "table":
        return ""
    if kind == "map-json":
        document = json.loads(render_overview(overview.describe(report.project)))
        return {key: value for key, value in document.items() if key != "version"}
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
    if kind == "html":
        from loadlint.report import page

        return page.whole(
            [
                page.Row(r.name, r.summary, "" if r.error else r.pieces[number], r.error)
                for r in results
            ]
        )
    if kind == "table":
        return _table(results)
    if kind == "map-json":
        maps = [_listed(r) | {"map": None if r.error else r.pieces[number]} for r in results]
        return json_report.dump({"version": json_report.VERSION, "repositories": maps})
    if kind == "json":
        document: dict[str, Any] = {"version": json_report.VERSION, "findings": []}
        for key, findings in (item for each in pieces for item in each.items()):
            document.setdefault(key, []).extend(findings)
        return json_report.dump(document | {"repositories": list(map(_listed, results))})
    if kind == "sarif":
        from loadlint.report.findings.sarif import SCHEMA

        runs = pieces + [_failed_run(result) for result in results if result.error]
        return json_report.dump({"$schema": SCHEMA, "version": "2.1.0", "runs": runs})
    return "".join(pieces) + (f"{_table(results)}\n{_summary(results)}" if kind == "text" else "")


def _listed(result: RepositoryResult) -> dict[str, Any]:
    about = {"repository": result.name, "passed": result.passed, "error": result.error}
    return about | result.summary._asdict()


def _table(results: Sequence[RepositoryResult]) -> str:
    def cells(result: RepositoryResult) -> tuple[str, ...]:
        agents, *numbers = result.summary
        if result.error:
            return printable(result.name), "-", "-", "-", "could not be checked"
        return printable(result.name), *(f"{n:,}" for n in numbers), ", ".join(agents)

    rows = [COLUMNS, *map(cells, results)]
    room = max(width(row[0]) for row in rows)
    lines = (
        name
        + " " * (room - width(name))
        + f"  {tokens:>15}  {errors:>6}  {warnings:>8}  {agents}\n"
        for name, tokens, errors, warnings, agents in rows
    )
    return defuse("".join(lines))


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
