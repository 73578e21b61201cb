"""`lint verify`: run the installed agents, and compare what they send with their models."""

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from loadlint.agents import all_agents
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.errors import LoadlintError
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Launch
from loadlint.project.project import Project
from loadlint.text.paths import inside
from loadlint.text.phrases import and_list
from loadlint.verify import installed, report, sandbox
from loadlint.verify.agent_run import AgentRun, Verdict
from loadlint.verify.launchers import LAUNCHERS
from loadlint.workspace import launch_for, open_project, open_source

EXAMPLES = """\
An agent sees only a copy of the instruction files, in a throwaway home, with a
dummy key. No real model is called.

examples:
  lint verify                       every agent on PATH, launched at the root
  lint verify api --agent codex     Codex, launched in api/
  lint verify --touch src/app.ts    with the rules that wait for that file

exit codes: 0 they agree, 1 one differs, 2 none could run
"""


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default=".", metavar="DIR", help="the launch folder")
    parser.add_project_flags("worktree")
    touch_help = "a file to read; repeatable; default: one in each folder that has instructions"
    parser.add_repeatable("--touch", "FILE", touch_help)
    add("--timeout", type=int, default=120, metavar="SECONDS", help="for each run; default: 120")


def run(options: Namespace) -> int:
    if os.name != "posix":
        raise LoadlintError("`lint verify` cannot contain an agent on Windows; run it in WSL")
    if options.timeout < 1:
        raise LoadlintError("--timeout must be 1 or more")
    named = [agent for agent in all_agents() if agent.name in options.agent]
    with (
        _signals_as_interrupts(),
        open_source(options.folder, options.source or "worktree", options.rev) as source,
    ):
        project = open_project(source, options.agent, options.config)
        launch = launch_for(source, options.folder, options.touch)
        if outside := [path for path in launch.reads if not inside(path, launch.folder)]:
            raise LoadlintError(f"--touch {outside[0]} is outside the launch folder")
        verdicts = _try_each(project, named, launch, options.timeout)
    if not verdicts:
        raise LoadlintError("no agent could be run")
    if sandbox.isolation(installed.search_path(project.tree.root)):
        _note("The agents ran on a copy, with no network and your home hidden.")
    else:
        _note(
            "The agents ran on a copy, with a throwaway home. This system allows no namespaces, "
            "so only proxy settings kept them from the network."
        )
    return int(any(verdict.differences for verdict in verdicts))


def _try_each(
    project: Project, named: Sequence[Agent], launch: Launch, seconds: int
) -> list[Verdict]:
    verdicts, absent = [], []
    for agent in named or all_agents():
        try:
            if program := installed.find(agent, project.tree.root, seconds):
                with _progress(f"running {agent.title}..."):
                    verdicts.append(AgentRun(project, agent, program, launch).run())
                output.write(report.render(agent, verdicts[-1], output.style()))
            elif named or agent.name in LAUNCHERS:
                absent.append(agent.title)
        except LoadlintError as reason:
            _note(f"{agent.title} skipped: {reason}")
    if absent:
        _note(f"Skipped, since not on PATH: {and_list(absent, len(absent))}")
    return verdicts


def _note(text: str) -> None:
    output.write(report.paragraph(text, output.style()))


@contextmanager
def _progress(text: str) -> Iterator[None]:
    """Show a line of progress. On a terminal, erase it afterwards."""
    on_terminal = sys.stderr.isatty()
    print(text, end="" if on_terminal else "\n", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        if on_terminal:
            print("\r" + " " * (len(text) + len("^C")) + "\r", end="", file=sys.stderr, flush=True)


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """Clean up after `kill` or a closed terminal too, and let no second signal cut that short."""
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = {number: signal.signal(number, interrupt) for number in signals}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
