"""Check several repositories in parallel, for `lint check` and `lint map`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from loadlint import cores
from loadlint.checker.finding import Report
from loadlint.commands import output
from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.report.findings import many
from loadlint.report.findings.footer import unguarded
from loadlint.report.findings.many import RepositoryResult
from loadlint.report.findings.text import visible
from loadlint.report.style import Style
from loadlint.views.summary import summarise

# Gives a report and the lines for stderr, and keeps the repository open meanwhile.
Check = Callable[[Namespace], AbstractContextManager[tuple[Report, list[str]]]]
Job = tuple[str, list[str]]  # a repository's name, and the paths that were given in it
MOST_WORKERS = 32


def run(check: Check, projects: dict[str, list[str]], options: Namespace) -> int:
    """Check each project. `projects` maps its folder to the paths that were given in it."""
    targets = [(options.format, options.output), *options.also]
    if options.fix or options.diff or any(kind not in many.FORMATS for kind, _ in targets):
        raise LoadlintError(
            "the paths name several repositories, or a folder of clones; "
            "fixes and the formats github and gitlab take one at a time"
        )
    styled = [(kind, output.style(file)) for kind, file in targets]
    jobs = sorted((_shown(folder), paths) for folder, paths in projects.items())
    options.unused_everywhere = frozenset() if options.config else None
    work = partial(_check_one, check, options, styled, len(jobs))
    results = _check_all(work, jobs)
    # An `ignore` entry of a shared config is unused only if no repository needs it.
    if options.config and (unused := set.intersection(*(set(r.unused_ignores) for r in results))):
        options.unused_everywhere = unused
        results[0] = work(jobs[0])
    for number, (kind, file) in enumerate(targets):
        output.write(many.join(kind, results, number), file)
    for result in results:
        for line in [f"error: {result.error}"] if result.error else result.warnings:
            output.say(f"{result.name}: {line}")
    return max(2 if result.error else int(not result.passed) for result in results)


def _check_all(work: Callable[[Job], RepositoryResult], jobs: list[Job]) -> list[RepositoryResult]:
    def retry(job: Job) -> RepositoryResult:
        # In a worker of its own, since it may be this repository that takes all the memory.
        died = RepositoryResult(job[0], error="the process that checked it died twice")
        return next(cores.share(work, [job], 1, retry=lambda _: died))

    results = []
    workers = min(len(jobs), cores.usable_cores(), MOST_WORKERS)
    for result in cores.share(work, jobs, workers, retry):
        results.append(result)
        _progress(f"checked {len(results):,} of {len(jobs):,} repositories")
    _progress("")
    return results


def _progress(words: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{words:<50}\r", end="", file=sys.stderr, flush=True)


def _shown(folder: str) -> str:
    shell = os.path.join(os.getcwd(), "")
    return os.path.join(folder, "").removeprefix(shell).rstrip(os.sep).replace(os.sep, "/") or "."


def _check_one(
    check: Check, options: Namespace, targets: list[tuple[str, Style]], total: int, job: Job
) -> RepositoryResult:
    name, paths = job
    try:
        own = Namespace(**vars(options) | {"paths": paths})
        with as_loadlint_error(), check(own) as (report, warnings):
            pieces = [
                many.piece(kind, name, report, style, options.verbose, total)
                for kind, style in targets
            ]
            summary = summarise(report)
    except LoadlintError as error:
        return RepositoryResult(name, error=str(error))
    totals = Counter(finding.severity for finding in visible(report, options.verbose))
    warnings += unguarded(report)
    is_whole = not (report.unread or report.read_nothing)
    return RepositoryResult(
        name,
        report.passed,
        totals,
        pieces,
        warnings,
        is_whole=is_whole,
        summary=summary,
        unused_ignores=report.project.unused_ignores,
    )
