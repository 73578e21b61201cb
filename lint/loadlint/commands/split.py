"""`lint split`: shorten files that are too long, by moving sections to linked pages."""

from argparse import Namespace

from loadlint.checker.registry import all_rules
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.errors import LoadlintError
from loadlint.fix.split.planner import Planner, Split
from loadlint.project.project import Project
from loadlint.report.views.split import leftovers, render
from loadlint.snapshot import writer
from loadlint.snapshot.source import Source
from loadlint.text.paths import inside
from loadlint.workspace import open_project, open_source

EXAMPLES = """\
examples:
  lint split                    show the plan
  lint split --diff             show it as a patch
  lint split --write            edit the work tree
  lint split web/AGENTS.md      shorten this file alone
  lint split --section Testing  move this section, and nothing else
  lint split --keep Commands    move any sections but this one

exit codes: 0 everything fits, 1 some cut remains, 2 could not run
"""


def add_flags(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE", help="edit only these files")
    section_help = "move this section, rather than those that loadlint would choose; repeatable"
    parser.add_repeatable("--section", "TITLE", section_help)
    parser.add_repeatable("--keep", "TITLE", "leave this section where it is; repeatable")
    parser.add_project_flags("staged")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="edit the work tree; never stages")
    mode.add_argument("--diff", action="store_true", help="print the edits as a patch")


def run(options: Namespace) -> int:
    if options.rev and (options.write or options.diff):
        raise LoadlintError(
            "a split edits the work tree, so --rev cannot go with --write or --diff"
        )
    with open_source(next(iter(options.paths), "."), options.source, options.rev) as source:
        project = open_project(source, options.agent, options.config)
        files = _files(source, project, options)
        split = Planner(project, all_rules(), files, options.keep).plan(options.section)
        if not split.edits and not split.remaining and not split.refused:
            output.say(f"nothing to split: no limit is exceeded in {source.title}")
            return 0
        if (options.write or options.diff) and (reasons := _obstacles(source, split)):
            for reason in reasons:
                output.say(f"not split: {reason}")
            return 1
        changes = [] if options.rev else writer.changes(source.tree.root, split.edits)
    if options.write:
        writer.apply(source.tree.root, *changes)
    if options.diff:
        from loadlint.report import patch

        output.write_verbatim(patch.render(changes), is_patch=True)
        for sentence in leftovers(split):
            output.say(sentence)
    else:
        output.write(render(split, project, output.style()))
    if split.remaining and (options.paths or options.section or options.keep):
        output.say("with no FILE, --section or --keep, `lint split` is free to move more")
    if split.edits and not changes and not options.rev:
        output.say("done already, but not staged")
    elif changes and options.write:
        output.say("only the work tree was changed; review it, then stage it with the new pages")
    elif changes and not options.diff:
        output.say("nothing was changed; add --diff to see the edits, or --write to make them")
    return int(bool(split.remaining) or not split.edits)


def _files(source: Source, project: Project, options: Namespace) -> list[str]:
    """Return the instruction files at or below the given paths. An empty list means all."""
    found = []
    for given in options.paths:
        node = source.tree.look(source.project_path(given))
        if not node.path:
            return []
        held = [file.real for file in project.texts if inside(file.real, node.real)]
        if not held:
            raise LoadlintError(f"no checked agent has instructions in {given}, in {source.title}")
        found += held
    return found


def _obstacles(source: Source, split: Split) -> list[str]:
    reasons = (writer.obstacle(source.tree, source.index, edit) for edit in split.edits)
    return list(dict.fromkeys(filter(None, reasons)))
