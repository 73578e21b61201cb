"""Findings for a person: who loses what, where, and the one action that ends it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from loadlint.checker.finding import Finding, Report
from loadlint.report.escape import defuse, printable
from loadlint.report.findings.entries import entries, headlines, help_for
from loadlint.report.findings.footer import summary
from loadlint.report.style import SEVERITY_COLOURS, Style
from loadlint.text.phrases import and_list, count
from loadlint.text.width import width

LONG_RUN, SHOWN_IN_FULL, LISTED = 5, 3, 10
SHOWN_RELATED = 4
EXCERPT = 72


def visible(report: Report, verbose: bool) -> list[Finding]:
    return [f for f in report.findings if f.new and (verbose or f.severity != "note")]


def headline(finding: Finding) -> str:
    return f"{_place(finding)}: {_tag(finding)} {printable(finding.message)}"


def render(
    report: Report, style: Style, *, verbose: bool = False, quiet: bool = False, footer: bool = True
) -> str:
    """Return the report as text. `quiet` leaves out the summary of a clean run, for a hook."""
    shown = visible(report, verbose)
    lines = list(_unfolded(shown, style) if verbose else _entries(entries(shown), style))
    if report.silenced:
        number = count(len(report.silenced), "finding")
        lines += [f"This change to the config silences {number}:"]
        lines += [*(f"  {headline(finding)}" for finding in report.silenced), ""]
    if footer and (lines or not quiet):
        lines += (line for text in summary(report, shown) for line in style.wrap(text, "", ""))
    return defuse("".join(line + "\n" for line in lines))


def _unfolded(findings: list[Finding], style: Style) -> Iterator[str]:
    for finding in findings:
        yield from _first_line(finding, finding.message, style)
        yield from _details(finding, style, len(finding.related))
        yield from (*_help(finding.help, style), "")


def _entries(found: list[list[Finding]], style: Style) -> Iterator[str]:
    """Yield the entries' lines. If a rule has many, show a few in full and the rest as places."""
    totals = Counter(_tag(entry[0]) for entry in found)
    printed: Counter[str] = Counter()
    rest: dict[str, list[Finding]] = defaultdict(list)
    for entry in found:
        printed[tag := _tag(entry[0])] += 1
        if totals[tag] <= LONG_RUN or printed[tag] <= SHOWN_IN_FULL or len(entry) > 1:
            yield from (*_entry(entry, style), "")
        else:
            rest[tag] += entry
    for findings in rest.values():
        tag = _painted_tag(findings[0], style)
        yield f"{tag} {len(findings):,} more; --verbose shows each in full"
        yield from (f"  {_place(finding)}" for finding in findings[:LISTED])
        if len(findings) > LISTED:
            yield f"  and {count(len(findings) - LISTED, 'more place')}"
        yield ""


def _entry(entry: list[Finding], style: Style) -> Iterator[str]:
    groups = headlines(entry)
    for first, *others in groups[:LISTED]:
        if others and (group := first.problem.group):
            message = f"{group.opening} {count(1 + len(others), group.noun)}{group.ending}"
            yield from _first_line(first, message, style)
            paths = and_list((printable(other.path) for other in others), SHOWN_IN_FULL)
            files = f"this one, {paths}" if others[1:] else f"this one and {paths}"
            yield from style.wrap(files, "  ", "    ")
        else:
            yield from _first_line(first, first.message, style)
            if len(groups) <= SHOWN_IN_FULL:
                yield from _details(first, style, SHOWN_RELATED)
    if rest := sum(map(len, groups[LISTED:])):
        yield f"  and {rest:,} more; --verbose shows each"
    yield from _help(help_for(entry), style)


def _place(finding: Finding) -> str:
    return f"{printable(finding.path)}:{finding.line}:{finding.column}"


def _tag(finding: Finding) -> str:
    return f"{finding.severity}[{finding.rule}]"


def _painted_tag(finding: Finding, style: Style) -> str:
    return style.paint(_tag(finding), "bold", SEVERITY_COLOURS[finding.severity])


def _first_line(finding: Finding, message: str, style: Style) -> Iterator[str]:
    place = _place(finding) + ":"
    lines = style.wrap(headline(finding._replace(message=message)), "", "  ")
    for number, line in enumerate(lines):
        line = line.replace(_tag(finding), _painted_tag(finding, style), 1)
        yield line if number else line.replace(place, style.paint(place, "bold"), 1)


def _details(finding: Finding, style: Style, most_related: int) -> Iterator[str]:
    yield from _excerpt(finding, style)
    for path, line, message in finding.related[:most_related]:
        yield from style.wrap(printable(f"{path}:{line}: {message}"), "  ", "    ")
    if rest := len(finding.related[most_related:]):
        yield f"  and {count(rest, 'more place')}"


def _help(text: str, style: Style) -> list[str]:
    first, *others = style.wrap(printable(text), "  help: ", " " * 8)
    return [first.replace("help:", style.paint("help:", "bold", "green"), 1), *others]


def _excerpt(finding: Finding, style: Style) -> Iterator[str]:
    span, content = finding.problem.span, finding.problem.file.content
    if span is None or content.blank or finding.problem.hides_line:
        return
    is_words = finding.line == finding.end_line and span != content.trim(content.whole)
    if not is_words and not finding.problem.label:
        return
    start, end = content.line_span(finding.line)
    at = min(max(span.start, start), end)
    gutter = f"  {' ' * len(str(finding.line))} | "
    columns = min(EXCERPT, style.columns - len(gutter) - 3) if style.columns else EXCERPT
    left = start if at - start < columns - 12 else at - columns // 3

    def show(begin: int, stop: int) -> str:
        return printable(content.text[begin:stop].replace("\t", " "))

    before = ("..." if left > start else "") + show(left, at)
    room = max(columns - width(before), 12)
    rest = show(at, min(end, at + room))
    clipped = "..." if len(rest) > room or end > at + room else ""
    marked = min(width(show(at, min(span.end, end, at + room))), room)
    carets = "^" * (1 if finding.end_line > finding.line else max(marked, 1))
    yield style.paint(f"  {finding.line} | ", "blue") + printable(before + rest[:room]) + clipped
    pointer, label = " " * width(before) + carets, printable(finding.problem.label)
    notes = [f"{pointer} {label}".rstrip()]
    if style.columns and len(gutter + notes[0]) > style.columns:
        notes = [pointer, *(line[len(gutter) :] for line in style.wrap(label, gutter, gutter))]
    for note in notes:
        yield style.paint(gutter, "blue") + style.paint(note, SEVERITY_COLOURS[finding.severity])
