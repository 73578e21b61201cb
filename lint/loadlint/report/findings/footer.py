"""What follows the findings: the totals, what is left out, and what was assumed."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from loadlint.agents import all_agents
from loadlint.checker.finding import Finding, Report
from loadlint.checker.weakening import turned_off
from loadlint.config.schema import FILE_NAME
from loadlint.loading.agent import Agent
from loadlint.project.project import Project
from loadlint.report.escape import printable
from loadlint.snapshot.disk import DiskSnapshot
from loadlint.text.phrases import and_list, count, subject

MOST_REMARKS = 2


def summary(report: Report, shown: list[Finding]) -> Iterator[str]:
    project = report.project
    new = "new " if report.since else ""
    found = and_list(_totals(shown, new), 6)
    titles = and_list((agent.title for agent in project.agents), 7)
    scope = f"{report.source} ({count(len(project.candidates), 'instruction file')}; {titles})"
    if found:
        yield printable(f"{found} in {scope}.")
    elif report.unread:
        paths = and_list(each.path or "." for each in report.unread)
        rest = "Nothing was checked" if report.read_nothing else f"The rest passes, in {scope}"
        yield printable(f"Not read: {paths}. {rest}.")
    elif report.read_nothing:
        yield printable(f"Nothing was checked: {report.source} holds no instructions for an agent.")
    else:
        yield printable(f"No {new}findings in {scope}.")
    yield from map(printable, islice(_remarks(report, shown), MOST_REMARKS))


def _totals(shown: list[Finding], new: str) -> Iterator[str]:
    totals = Counter((finding.severity, finding.is_worse) for finding in shown)
    for severity in ("error", "warning", "note"):
        if number := totals[severity, False]:
            yield count(number, new + severity)
        if number := totals[severity, True]:
            yield f"{count(number, 'old ' + severity)} that got worse"


def _remarks(report: Report, shown: list[Finding]) -> Iterator[str]:
    """Yield what else a reader may want to know, the most important first."""
    project = report.project
    yield from unguarded(report)
    yield from _ignored_output(project)
    if left_out := _left_out(report, shown):
        yield f"Not shown: {left_out}."
    if assumed := _blamed_without_a_sign(project, shown):
        yield (
            f"{subject(assumed, 'was', 'were')} assumed. "
            f"If nobody here runs it, list your `agents` in {FILE_NAME}."
        )
    for assumption in dict.fromkeys(finding.problem.assumption for finding in shown):
        if assumption:
            yield f"Note: {assumption}."
    if any(finding.problem.fix and "--fix" not in finding.help for finding in shown):
        yield "Some of these may have a safe fix: --diff shows it and --fix applies it."


def unguarded(report: Report) -> Iterator[str]:
    """Yield a warning if the config turns security rules off, as a pass then says little."""
    if off := turned_off(report.rules, report.project.config):
        yield f"The config turns off {and_list(off)}; --isolated disregards it."


def _ignored_output(project: Project) -> Iterator[str]:
    tree = project.tree
    for folder in [] if isinstance(tree, DiskSnapshot) else project.generators.folders_in("")[:1]:
        if any(tree.keeps_out(agent.main.pattern.lstrip("/")) for agent in all_agents()):
            yield f"git ignores files that are generated from {folder}/; only --worktree sees them."


def _left_out(report: Report, shown: list[Finding]) -> str:
    old = sum(not f.new and f.severity != "note" for f in report.findings)
    notes = sum(f.new for f in report.findings) - len(shown)
    skipped = len(report.project.skipped)
    at_least = "at least " if report.project.unchanged_paths else ""
    parts = [
        (old, f"{at_least}{count(old, 'finding')} already in {report.since}"),
        (notes, f"{count(notes, 'note')} (--verbose)"),
        (skipped, f"{count(skipped, 'skipped file')} (fixtures, templates, skills, excluded)"),
    ]
    return "; ".join(words for number, words in parts if number)


def _blamed_without_a_sign(project: Project, shown: list[Finding]) -> list[Agent]:
    """Return the assumed agents that some finding concerns alone."""
    alone = {finding.agents for finding in shown if not finding.problem.certain}
    return [a for a in project.agents if project.is_assumed(a) and (a.name,) in alone]
