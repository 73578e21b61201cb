"""`lint check`: run the rules, write the reports, and apply or show the fixes."""

import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module

from loadlint.checker.finding import Report
from loadlint.checker.weakening import weakenings
from loadlint.commands import output
from loadlint.commands.clones import several_projects
from loadlint.commands.parser import Parser
from loadlint.commands.process import is_in_hook
from loadlint.commands.warnings import checkout_warnings, list_untracked
from loadlint.errors import LoadlintError
from loadlint.report.findings import concise, json, text
from loadlint.report.style import Style
from loadlint.snapshot.source import Source
from loadlint.workspace import check_source, config_at, open_source

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "html")
EXAMPLES = """\
examples:
  lint check api                  only the findings that touch api/
  lint check --since origin/main  fail only on findings that are new
  lint check --fix                apply the safe fixes to the work tree
"""


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="pick the repository, or several, and keep the findings that touch PATH",
    )
    parser.add_project_flags("staged")
    add("--format", choices=FORMATS, default="text", help="default: text")
    add("--output", metavar="FILE", help="write the report to a file")
    also_help = "write a further report from the same run; repeatable"
    parser.add_repeatable("--also", "FORMAT=FILE", also_help, type=_format_and_file)
    add("--since", metavar="REV", help="fail only on findings that REV did not have")
    add(
        "--guard-config",
        action="store_true",
        help="with --since: the base's config judges the security rules",
    )
    add("--fail-on", choices=["error", "warning", "never"], help="default: error")
    add("--verbose", action="store_true", help="show notes too, and each finding in full")
    parser.set_defaults(unused_everywhere=None)
    fixing = parser.add_mutually_exclusive_group()
    fixing.add_argument(
        "--fix", action="store_true", help="apply the safe fixes to the work tree; never stages"
    )
    fixing.add_argument("--diff", action="store_true", help="print the safe fixes as a patch")


def _format_and_file(given: str) -> tuple[str, str]:
    kind, _, file = given.partition("=")
    if kind not in FORMATS or not file:
        raise ArgumentTypeError(f"write FORMAT=FILE, with one of {', '.join(FORMATS)}")
    return kind, file


def run(options: Namespace) -> int:
    if options.guard_config and not options.since:
        raise LoadlintError("--guard-config needs --since, which names the base")
    if options.rev and (options.fix or options.diff):
        raise LoadlintError("fixes edit the work tree, so they do not go with --rev")
    if projects := several_projects(options.paths):
        from loadlint.commands import many

        return many.run(_check_alone, projects, options)
    with _open(options) as source:
        report, warnings = _examine(source, options)
        if options.fix or options.diff:
            report = _repair(source, report, options)
        else:
            _write(report, options)
            _keep_record(source, report, options)
    for line in warnings:
        output.say(line)
    return int(not report.passed)


def _keep_record(source: Source, report: Report, options: Namespace) -> None:
    """Record what a hook will say while the inputs stay the same."""
    is_plain = not (options.paths or options.config or options.output or options.also)
    is_plain = is_plain and options.format == "text" and options.since in (None, "HEAD")
    if not (options.hook_state and is_plain and report.passed and source.kind == "staged"):
        return
    # Once this commit is the base, none of its findings is new.
    out = "" if options.since else _render("text", report, output.style(), options.verbose)
    err = "".join(map(output.as_line, checkout_warnings(report.project, source, None)))
    if (read := source.repository.inputs) is not None:
        with suppress(OSError):  # without a record, the next commit gets a full check
            options.hook_state.keep(read, source.history.lifetime, out, err)


def _open(options: Namespace) -> Source:
    path = next(iter(options.paths), ".")
    if open_source(path).is_shells:
        _adopt_hook_revisions(options)
    return open_source(path, options.source, options.rev)


@contextmanager
def _check_alone(options: Namespace) -> Iterator[tuple[Report, list[str]]]:
    with _open(options) as source:
        yield _examine(source, options)


def _examine(source: Source, options: Namespace) -> tuple[Report, list[str]]:
    """Return the report, and the lines for stderr."""
    staged = source.kind == "staged"
    # Leaving files unstaged is usual in a commit, so a hook speaks of them only when it fails.
    untracked = list_untracked(source) if not is_in_hook() else None
    report = _check(source, options)
    if is_in_hook() and not report.passed:
        untracked = list_untracked(source)
    warnings = list(checkout_warnings(report.project, source, untracked))
    warnings += (f"{each.path or '.'} was not read: {each.why}" for each in report.unread)
    if is_in_hook() and (base := options.since or ("HEAD" if staged else None)):
        earlier = partial(config_at, source, base, options.config)
        warnings += weakenings(report.rules, report.project.config, earlier)
    if not report.differs:
        warnings.insert(0, f"nothing to compare: {report.source} is the same as {report.since}")
    return report, warnings


def _repair(source: Source, report: Report, options: Namespace) -> Report:
    from loadlint.commands import fix

    repair = fix.prepare(source, report)
    for line in repair.gains():
        output.say(line)
    if options.diff:
        output.write_verbatim(repair.patch(), options.output, is_patch=True)
    else:
        repair.apply()
        # A staged tree keeps its faults until the user stages the fixes.
        if repair.changes and source.kind == "worktree":
            with open_source(source.tree.root, "worktree") as mended:
                report = _check(mended, options)
        tried = [f._replace(problem=f.problem._replace(fix=None)) for f in report.findings]
        _write(report._replace(findings=tried), options)
    for line in repair.messages(applied=options.fix):
        output.say(line)
    return report


def _check(source: Source, options: Namespace) -> Report:
    only_new = options.format in ("text", "concise") and not options.also  # others show old ones
    return check_source(
        source,
        options.paths,
        options.agent,
        options.config,
        since=options.since,
        guard=options.guard_config,
        fail_on=options.fail_on,
        unused_everywhere=options.unused_everywhere,
        only_new=only_new,
        with_notes=options.verbose or not (only_new and options.since and is_in_hook()),
    )


def _adopt_hook_revisions(options: Namespace) -> None:
    """Check the commits that pre-commit names at pre-push or under --from-ref, not the index."""
    start = os.environ.get("PRE_COMMIT_FROM_REF")
    # A push whose whole history is new to the remote has no range, only its branch.
    end = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if end and not (options.source or options.rev or options.fix or options.diff):
        options.rev = end
        if options.since == "HEAD":
            options.since = start


def _write(report: Report, options: Namespace) -> None:
    for kind, file in [(options.format, options.output), *options.also]:
        output.write(_render(kind, report, output.style(file), options.verbose), file)


def _render(kind: str, report: Report, style: Style, verbose: bool) -> str:
    if kind == "text":
        return text.render(report, style, verbose=verbose, quiet=is_in_hook())
    if kind == "concise":
        return concise.render(report, verbose=verbose)
    if kind == "json":
        return json.render(report)
    # The other formats are slow to load, and a hook needs none of them.
    if kind == "html":
        from loadlint.report import page

        return page.render(report, verbose=verbose)
    if kind == "github":
        return _github(report, verbose)
    return str(import_module(f"loadlint.report.findings.{kind}").render(report, verbose=verbose))


def _github(report: Report, verbose: bool) -> str:
    from loadlint.report.findings import github

    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append(path, github.step_summary(report, verbose=verbose))
    if path := os.environ.get("GITHUB_OUTPUT"):
        _append(path, github.outputs(report))
    return github.annotations(report, verbose=verbose)


def _append(path: str, addition: str) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(addition)
