"""`lint compare`: show what a change lets each agent read or run."""

from argparse import Namespace

from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.commands.warnings import checkout_warnings, list_untracked
from loadlint.report.views.compare import json, markdown, text
from loadlint.snapshot.source import Source
from loadlint.workspace import open_source, review_source

EXAMPLES = """\
examples:
  lint compare                    what the staged change does
  lint compare --worktree         the same for the files on disk
  lint compare origin/main        what this branch does
  lint compare HEAD~ --rev HEAD --format markdown
"""


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("base", nargs="?", default="HEAD", metavar="BASE", help="a revision; default: HEAD")
    parser.add_project_flags("staged")
    add("--format", choices=["text", "json", "markdown"], default="text", help="default: text")


def run(options: Namespace) -> int:
    with open_source(".", options.source, options.rev) as source:
        _run_on(source, options)
    return 0


def _run_on(source: Source, options: Namespace) -> None:
    untracked = list_untracked(source)
    after, found = review_source(source, options.base, options.agent, options.config)
    if options.format == "json":
        output.write(json.render(found))
    elif options.format == "markdown":
        output.write(markdown.render(found))
    elif found.is_empty:
        output.write(text.no_change(found, options.base, source.title))
    else:
        output.write(text.render(found, output.style()))
    for warning in checkout_warnings(after, source, untracked):
        output.say(warning)
