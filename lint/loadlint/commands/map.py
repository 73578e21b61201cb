"""`lint map`: show which agents load each instruction file."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from loadlint.checker.finding import Report
from loadlint.commands import output
from loadlint.commands.clones import several_projects
from loadlint.commands.parser import Parser
from loadlint.report.views import json
from loadlint.report.views.map import render_overview
from loadlint.snapshot.source import Source
from loadlint.views import map as overview
from loadlint.workspace import check_source, open_project, open_source

EXAMPLES = """\
examples:
  lint map
  lint map --format html --output map.html   one page, with what each section costs
  lint map ~/clones                          a table of several repositories
  lint map --agent codex --agent claude --format json
"""
FOR_SEVERAL = {"text": "table", "json": "map-json", "html": "html"}


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="pick the repository, or several")
    parser.add_project_flags("worktree")
    add("--format", choices=list(FOR_SEVERAL), default="text", help="default: text")
    add("--output", metavar="FILE", help="write the map to a file")
    parser.set_defaults(also=[], fix=False, diff=False, verbose=False, unused_everywhere=None)


def run(options: Namespace) -> int:
    if projects := several_projects(options.paths):
        from loadlint.commands import many

        options.format = FOR_SEVERAL[options.format]
        status = many.run(_checked, projects, options)
        return 0 if status == 1 else status  # findings never fail a map
    output.write(_page(options) if options.format == "html" else _table(options), options.output)
    return 0


@contextmanager
def _opened(options: Namespace) -> Iterator[Source]:
    with open_source(next(iter(options.paths), "."), options.source, options.rev) as source:
        for path in options.paths:
            source.project_path(path)
        yield source


def _table(options: Namespace) -> str:
    with _opened(options) as source:
        view = overview.describe(open_project(source, options.agent, options.config))
    if options.format == "json":
        return json.render_overview(view)
    return render_overview(view, output.style(options.output))


def _page(options: Namespace) -> str:
    from loadlint.report import page

    with _checked(options) as (report, _):
        return page.render(report)


@contextmanager
def _checked(options: Namespace) -> Iterator[tuple[Report, list[str]]]:
    with _opened(options) as source:
        unused = options.unused_everywhere
        yield check_source(source, [], options.agent, options.config, unused_everywhere=unused), []
