"""`lint context`: show what each agent loads when it is launched in a folder."""

from argparse import Namespace

from loadlint.agents import all_agents
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.errors import LoadlintError
from loadlint.loading.plan import Launch
from loadlint.project.project import Project
from loadlint.report.views import json
from loadlint.report.views.context import render_contexts
from loadlint.snapshot.home import Home
from loadlint.views.capabilities import capabilities_for
from loadlint.views.context import describe_all
from loadlint.workspace import launch_for, open_project, open_source

EXAMPLES = """\
examples:
  lint context api                       each agent, launched in api/
  lint context --touch api/routes.py     after the agent has read that file
  lint context --user                    with your own files and settings
  lint context --agent codex --print     the exact text that Codex receives
"""


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default=".", metavar="DIR", help="the launch folder")
    parser.add_project_flags("worktree")
    add_launch_flags(parser)
    add("--format", choices=["text", "json"], default="text", help="default: text")
    add("--print", action="store_true", help="for one agent, print only the text that arrives")


def add_launch_flags(parser: Parser) -> None:
    parser.add_repeatable("--touch", "FILE", "a file read afterwards; repeatable")
    home = parser.add_mutually_exclusive_group()
    home.add_argument(
        "--home", metavar="DIR", help="add the files and settings of this home folder"
    )
    home.add_argument("--user", action="store_true", help="like --home, with your own home folder")


def run(options: Namespace) -> int:
    with open_source(
        options.folder, options.source, options.rev, keep_shell_project=True
    ) as source:
        home = Home(options.home) if options.home or options.user else None
        project = open_project(source, options.agent, options.config, home)
        launch = launch_for(source, options.folder, options.touch)
        (_write_prompt if options.print else _write_report)(project, launch, options)
    return 0


def _write_prompt(project: Project, launch: Launch, options: Namespace) -> None:
    if len(project.chosen or ()) != 1 or options.format != "text":
        raise LoadlintError("--print needs exactly one --agent, and no --format")
    agent = project.agents[0]
    plan = project.run(agent, launch).plan
    if plan.failure:
        output.say(f"{agent.title} refuses to start, so nothing arrives: {plan.failure}")
    elif not agent.evidence.verified:
        output.say(f"the model of {agent.title} rests on its documentation alone")
    prompt = plan.prompt()
    output.write_verbatim(prompt if prompt.endswith("\n") or not prompt else prompt + "\n")


def _write_report(project: Project, launch: Launch, options: Namespace) -> None:
    shown = describe_all(project, launch)
    capabilities = capabilities_for(project, launch, options.agent)
    if options.format == "json":
        output.write(json.render_contexts(shown, capabilities))
    else:
        names = {context.agent for context in shown}
        others = [] if project.chosen else [a.name for a in all_agents() if a.name not in names]
        output.write(render_contexts(shown, capabilities, others, output.style()))
    for context in shown:
        if context.failure:
            output.say(f"{context.title} refuses to start, so nothing arrives: {context.failure}")
