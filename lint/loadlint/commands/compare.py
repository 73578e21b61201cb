"""`lint compare`: show how a change alters the text that each agent receives."""

from argparse import Namespace

from loadlint.agents import all_agents
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.commands.warnings import checkout_warnings
from loadlint.compare.changes import compare
from loadlint.loading.agent import Agent
from loadlint.project.project import Project
from loadlint.project.runs import segments_of
from loadlint.report.views import compare as report
from loadlint.snapshot.source import Source
from loadlint.text.phrases import and_list
from loadlint.workspace import open_project, open_source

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
    repository = source.repository
    base = repository.base_commit(options.base, source.commit)
    staged = source.kind == "staged"
    untracked = repository.lister.start_listing_untracked(source.tree) if staged else None
    after = open_project(source, options.agent, options.config)
    tree, differs = repository.compare(source.tree, source.commit, base)
    # The config says what to assume about the agents, so the new one applies to both trees.
    before = after.with_tree(tree) if differs else after
    agents = [agent for agent in all_agents() if agent in after.agents or agent in before.agents]
    changes = list(compare(before, after, agents, with_skills=True)) if differs else []
    if options.format == "json":
        output.write(report.as_json(changes))
    elif options.format == "markdown":
        output.write(report.as_markdown(changes))
    elif changes:
        output.write(report.as_text(changes, output.style()))
    else:
        output.write(report.no_change(agents, options.base, source.title))
    if unread := sorted(_unread(before, agents) | _unread(after, agents)):
        output.say(f"{and_list(unread)} could not be read, so that text was not compared")
    for warning in checkout_warnings(after, source, untracked() if untracked else ()):
        output.say(warning)


def _unread(project: Project, agents: list[Agent]) -> set[str]:
    segments = segments_of(run for agent in agents for run in project.runs_of(agent))
    return {d.file.real for each in segments for d in each.deliveries if d.file.content.unreadable}
