"""One line for each finding, for editors and for grep."""

from loadlint.checker.finding import Report
from loadlint.report.escape import defuse
from loadlint.report.findings.text import headline, visible


def render(report: Report, *, verbose: bool = False) -> str:
    return defuse("".join(headline(finding) + "\n" for finding in visible(report, verbose)))
