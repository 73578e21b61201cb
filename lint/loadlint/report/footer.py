"""What follows the findings: the totals, what is left out, and what was assumed."""

from collections import Counter
from collections.abc import Iterator

from loadlint.analysis.project import Project
from loadlint.analysis.prompt_files import generator_folder
from loadlint.checker.finding import Finding, Report
from loadlint.config.schema import FILE_NAME
from loadlint.loading.agent import Agent
from loadlint.report.safe import printable
from loadlint.text.phrases import count, listing, subject


def summary(report: Report, shown: list[Finding]) -> Iterator[str]:
    project = report.project
    totals = Counter(finding.severity for finding in shown)
    new = "new " if report.since else ""
    found = listing(count(totals[s], new + s) for s in ("error", "warning", "note") if totals[s])
    titles = listing((agent.title for agent in project.agents), 7)
    yield printable(
        f"{found or f'No {new}findings'} in {report.source} "
        f"({count(len(project.candidates), 'instruction file')}; {titles})."
    )
    old = sum(not f.new and f.severity != "note" for f in report.findings)
    notes = sum(f.new for f in report.findings) - len(shown)
    skipped = len(project.skipped)
    at_least = "at least " if project.settled else ""
    left_out = [
        (old, f"{at_least}{count(old, 'finding')} already in {report.since}"),
        (notes, f"{count(notes, 'note')} (--verbose)"),
        (skipped, f"{count(skipped, 'skipped file')} (fixtures, templates, skills, excluded)"),
    ]
    if said := [words for number, words in left_out if number]:
        yield printable(f"Not shown: {'; '.join(said)}.")
    yield from _unguarded(report)
    if any(finding.problem.fix and "--fix" not in finding.help for finding in shown):
        yield "Some of these may have a safe fix: --diff shows it and --fix applies it."
    for assumption in dict.fromkeys(finding.problem.assumption for finding in shown):
        if assumption:
            yield printable(f"Note: {assumption}.")
    if shown and (folder := generator_folder(project.environment)):
        yield f"Note: where a file is generated from {folder}/, make the change there."
    yield from _agents_line(project, shown)


def _unguarded(report: Report) -> Iterator[str]:
    """A clean result says little about a clone whose own config switches the scan off."""
    config = report.project.config
    security = (rule for rule in report.rules if rule.security)
    if off := [rule.id for rule in security if rule.severity_in(config) in (None, "note")]:
        yield f"The config turns off {listing(off)}; --isolated disregards it."


def rests_on_assumed(project: Project, finding: Finding) -> list[Agent]:
    """Return the finding's agents, if nothing says that anyone here runs one of them."""
    agents = [agent for agent in project.agents if agent.name in finding.agents]
    is_doubtful = not finding.problem.certain and all(map(project.is_assumed, agents))
    return agents if is_doubtful else []


def _agents_line(project: Project, shown: list[Finding]) -> Iterator[str]:
    blamed = {agent.name for finding in shown for agent in rests_on_assumed(project, finding)}
    # A listed agent counts as in use, which must bring no finding of its own.
    harmless = [
        agent
        for agent in project.agents
        if not project.is_assumed(agent)
        or (project.ceiling_for(agent) == "error" and project.look(agent.main.pattern).is_file)
    ]
    kept = harmless  # the least likely agent goes first
    if blamed <= {agent.name for agent in harmless}:
        kept = [agent for agent in harmless if agent.name not in blamed]
    if kept and (gone := [a for a in project.agents if a.name in blamed and a not in kept]):
        them = "it" if len(gone) == 1 else "them"
        if len(blamed) > len(gone):
            them = listing(agent.title for agent in gone)
        assumed = subject([a for a in project.agents if a.name in blamed], "was", "were")
        yield f"{assumed} assumed. If nobody here runs {them}, put this in {FILE_NAME}:"
        yield f"  agents: [{', '.join(agent.name for agent in kept)}]"
