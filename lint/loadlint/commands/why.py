"""`lint why`: say whether a file or a line reaches each agent, and if not, why."""

import os
import re
from argparse import Namespace

from loadlint.commands import output
from loadlint.commands.context import add_launch_flags
from loadlint.commands.parser import Parser
from loadlint.errors import LoadlintError
from loadlint.project.readers import known_readers
from loadlint.report.views import why as report
from loadlint.snapshot.home import Home
from loadlint.snapshot.node import Node
from loadlint.snapshot.source import Source
from loadlint.text.phrases import and_list, launched_in
from loadlint.views.context import agents_for
from loadlint.views.why import why
from loadlint.workspace import launch_for, open_project, open_source

EXAMPLES = """\
examples:
  lint why AGENTS.md:412                   does this line reach each agent?
  lint why docs/style.md --from api        for agents launched in api/
  lint why .claude/rules/ts.md --touch src/app.ts
  lint why .claude/skills/deploy/SKILL.md
"""


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("place", metavar="FILE[:LINE]", help="the text to ask about")
    add("--from", dest="folder", metavar="DIR", help="the launch folder; default: here")
    parser.add_project_flags("worktree")
    add_launch_flags(parser)
    add("--format", choices=["text", "json"], default="text", help="default: text")


def run(options: Namespace) -> int:
    path, line = _split(options.place)
    with open_source(".", options.source, options.rev, keep_shell_project=True) as source:
        home = Home(options.home) if options.home or options.user else None
        project = open_project(source, options.agent, options.config, home)
        launch = launch_for(source, options.folder or ".", options.touch)
        file = _find(source, home, path)
        answers = why(project, agents_for(project, launch), launch, file, line)
    if options.format == "json":
        output.write(report.as_json(answers))
        return 0
    place = project.environment.show(file.path) + (f":{line}" if line else "")
    reads = f", after a read of {and_list(launch.reads)}" if launch.reads else ""
    question = f"Does {place} arrive {launched_in([launch.folder])}{reads}?"
    output.write(report.as_text(question, answers, output.style()))
    return 0


def _split(place: str) -> tuple[str, int | None]:
    """Split `FILE:LINE`. A column may follow, so that a finding's place can be pasted."""
    found = re.fullmatch(r"(.+?):([0-9]{1,18})(?::[0-9]+)?:?", place)
    return (found[1], int(found[2])) if found and not os.path.lexists(place) else (place, None)


def _find(source: Source, home: Home | None, given: str) -> Node:
    try:
        file = source.tree.look(source.project_path(given))
    except LoadlintError:
        path = os.path.abspath(given).replace(os.sep, "/")
        if not (home or known_readers(path)) or not os.path.lexists(given):
            raise
        return (home or Home(os.path.dirname(path))).look(path)
    if file.kind == "missing":
        raise LoadlintError(f"{given} is not in {source.title}")
    return file
