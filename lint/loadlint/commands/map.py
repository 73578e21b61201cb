"""`lint map`: show which agents load each instruction file."""

from argparse import Namespace

from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.report.views import json
from loadlint.report.views.map import render_overview
from loadlint.views import map as overview
from loadlint.workspace import open_project, open_source

EXAMPLES = """\
examples:
  lint map
  lint map --agent codex --agent claude --format json
"""


def add_flags(parser: Parser) -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="picks the project")
    parser.add_project_flags("worktree")
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")


def run(options: Namespace) -> int:
    with open_source(options.path, options.source, options.rev) as source:
        source.project_path(options.path)
        view = overview.describe(open_project(source, options.agent, options.config))
    as_json = options.format == "json"
    output.write(json.render_overview(view) if as_json else render_overview(view, output.style()))
    return 0
