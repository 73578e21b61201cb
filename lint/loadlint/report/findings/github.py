"""Findings for a GitHub Actions run: annotations, a step summary and step outputs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from loadlint.checker.finding import Finding, Report
from loadlint.errors import RANK
from loadlint.report.escape import defuse, markdown, printable
from loadlint.report.findings.anchor import displayable
from loadlint.report.findings.footer import summary
from loadlint.report.findings.text import visible
from loadlint.text.phrases import count
from loadlint.views import map as overview

COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
ANNOTATIONS_PER_LEVEL = 10
ANNOTATION_LENGTH = 4_000
SHOWN_ALERTS = 5_000
TABLE_BYTES = 300_000  # three tables stay under the summary's 1 MiB


def annotations(report: Report, *, verbose: bool = False) -> str:
    shown = visible(report, verbose)
    used: Counter[str] = Counter()
    lines = []
    for finding in shown:
        used[finding.severity] += 1
        if used[finding.severity] <= ANNOTATIONS_PER_LEVEL:
            lines.append(_annotation(displayable(finding, report.project.tree)))
    if left_out := len(shown) - len(lines):
        lines.append(
            f"{count(left_out, 'more finding')} left out: GitHub shows {ANNOTATIONS_PER_LEVEL} "
            "annotations for each level. See the step summary."
        )
    if report.silenced:
        amount = count(len(report.silenced), "finding")
        lines.append(f"This change to the config silences {amount}.")
    return "".join(line + "\n" for line in [*lines, *map(defuse, summary(report, shown))])


def _annotation(finding: Finding) -> str:
    place = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
    if finding.line == finding.end_line:
        place |= {"col": finding.column, "endColumn": finding.end_column}
    place["title"] = f"loadlint {finding.rule}"
    parts = [finding.message, finding.problem.label, f"help: {finding.help}"]
    parts += [f"{path}:{line}: {message}" for path, line, message in finding.related[:5]]
    return workflow_command(COMMANDS[finding.severity], place, filter(None, parts))


def workflow_command(name: str, properties: Mapping[str, object], lines: Iterable[str]) -> str:
    listed = ",".join(
        f"{key}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{name} {listed}::{'%0A'.join(map(_data, lines))[:ANNOTATION_LENGTH]}"


def _data(value: str) -> str:
    return printable(value).replace("%", "%25")


def outputs(report: Report) -> str:
    totals = Counter(finding.severity for finding in report.findings if finding.new)
    old = sum(not finding.new and finding.severity != "note" for finding in report.findings)
    return f"errors={totals['error']}\nwarnings={totals['warning']}\nold={old}\n"


def step_summary(report: Report, *, verbose: bool = False) -> str:
    shown = sorted(visible(report, verbose), key=lambda finding: -RANK[finding.severity])
    lines = ["## loadlint", ""]
    for sentence in summary(report, shown):
        lines += [markdown(sentence.strip()), ""]
    if (total := sum(f.severity != "note" for f in report.findings)) > SHOWN_ALERTS:
        lines += [f"Code scanning shows only {SHOWN_ALERTS:,} of the {total:,} findings.", ""]
    lines += _findings_table(shown)
    if report.silenced:
        lines += ["### Silenced by this change to the config", ""]
        lines += _findings_table(report.silenced)
    return "\n".join([*lines, *_map(overview.describe(report.project))]) + "\n"


def _findings_table(findings: Iterable[Finding]) -> Iterator[str]:
    rows = []
    for f in findings:
        message = "; ".join(filter(None, [f.message, f.problem.label]))
        rows.append([f.severity, f.rule, f"{f.path}:{f.line}", message, f.help])
    return _table(["Severity", "Rule", "Place", "Finding", "Help"], rows)


def _map(view: overview.Overview) -> Iterator[str]:
    if not view.files:
        return
    yield from ("### Who loads what", "")
    rows = [
        [path, *(overview.STATES[s][0] for s in row.values())] for path, row in view.files.items()
    ]
    heaviest = [f"{folder} (about {size:,} tokens)" for folder, size in view.heaviest.values()]
    header = ["File", *(agent.title for agent in view.agents)]
    yield from _table(header, [["Heaviest launch folder", *heaviest], *rows])
    yield markdown("; ".join(f"{glyph} {meaning}" for glyph, meaning in overview.STATES.values()))


def _table(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    if not rows:
        return
    yield from (f"| {' | '.join(header)} |", "|" + " --- |" * len(header))
    room = TABLE_BYTES
    for number, row in enumerate(rows):
        line = f"| {' | '.join(map(markdown, row))} |"
        if (room := room - len(line.encode()) - 1) < 0:
            left_out = count(len(rows) - number, "more row")
            yield f"\n{left_out} left out to fit the summary's size limit."
            break
        yield line
    yield ""
