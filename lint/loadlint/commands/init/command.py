"""The flags of `lint init`, its steps, and the summary that it prints."""

import shlex
import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from loadlint.checker.finding import Report
from loadlint.commands import output
from loadlint.commands.init import agent_list, lefthook, pre_commit, scripts
from loadlint.commands.init.hook import Hook
from loadlint.commands.init.origin import given_origin, installed_origin
from loadlint.commands.init.setup import Setup
from loadlint.commands.parser import Parser
from loadlint.config.schema import FILE_NAME, OTHER_NAME
from loadlint.report.escape import printable
from loadlint.text.phrases import and_list, count
from loadlint.workspace import check_source, open_source

EXAMPLES = """\
examples:
  lint init
  lint init --agent claude --agent codex --hook git
  lint init --hook-url https://example.invalid/loadlint.git --hook-rev v0.2.0
"""
MANAGERS: dict[str, Callable[[Setup, Hook], None]] = {
    "pre-commit": pre_commit.join,
    "prek": partial(pre_commit.join, program="prek"),
    "husky": scripts.join_husky,
    "lefthook": lefthook.join,
    "git": scripts.join_git,
}
WORKFLOW_FILE = ".github/workflows/loadlint.yml"
WORKFLOW = """\
name: loadlint
on: [push, pull_request, merge_group]
permissions:
  contents: read
  actions: read
  security-events: write
jobs:
  loadlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: {action}
"""
SOME_ACTION = "OWNER/loadlint@REVISION # your copy of loadlint on GitHub"


def add_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--hook", choices=MANAGERS, help="default: the manager in use here, or else pre-commit")
    add("--hook-url", metavar="URL", help="the git address that teammates get loadlint from")
    add("--hook-rev", metavar="REV", help="the tag or commit to take from there")
    agent_help = "list this agent in the config; repeatable; default: those in use here"
    parser.add_repeatable("--agent", "NAME", agent_help)
    add("--config", metavar="FILE", help="list the agents in this file, and have the hook read it")


def run(options: Namespace) -> int:
    origin = given_origin(options.hook_url, options.hook_rev) or installed_origin()
    # A new repository has staged nothing yet, and a sparse checkout has not all on disk.
    with open_source(".") as source, open_source(".", "worktree") as disk:
        setup = Setup(source)
        path = OTHER_NAME if setup.has(OTHER_NAME) and not setup.has(FILE_NAME) else FILE_NAME
        if options.config:
            path = disk.project_path(options.config, must_exist=False)
        config = setup.root / path if setup.has(path) else None
        today, on_disk = (check_source(tree, [], [], config) for tree in (source, disk))
        agents = agent_list.choose([on_disk, today], options.agent)
        then = check_source(source, [], options.agent or list(agents), config)
        report = agent_list.add(setup, path, agents, today, then, is_given=bool(options.agent))

    if origin and options.hook_url not in (None, origin.url) and not origin.local_path:
        setup.notes.append(
            f"The hook's address is {origin.url}, since a login must not be committed. "
            "Give git the login through a credential helper."
        )
    has_findings = any(finding.severity != "note" for finding in report.findings)
    hook = Hook(origin, has_findings, ["--config", path] if options.config else [])
    MANAGERS[options.hook or _manager_in_use(setup)](setup, hook)
    setup.write()
    output.write("".join(printable(line) + "\n" for line in _summary(setup, report, hook)))
    return 0


def _manager_in_use(setup: Setup) -> str:
    """Guess the hook manager: first from the installed hooks, then from the committed files."""
    signs = (
        ("lefthook", lefthook.is_installed(setup)),
        ("husky", scripts.installed_husky(setup)),
        ("pre-commit", pre_commit.installed_program(setup)),
        ("git", setup.is_shared(setup.hooks_folder)),
        ("husky", setup.has(scripts.HUSKY_FOLDER)),
        ("lefthook", lefthook.config_file(setup)),
        ("git", setup.has(f"{scripts.TEAM_FOLDER}/pre-commit")),
        ("pre-commit", pre_commit.config_file(setup)),
        ("git", setup.has(scripts.TEAM_FOLDER) or setup.installed_hook()),
    )
    return next((manager for manager, sign in signs if sign), "pre-commit")


def _summary(setup: Setup, report: Report, hook: Hook) -> Iterator[str]:
    created = [change.path for change in setup.changes if not change.old]
    edited = [change.path for change in setup.changes if change.old]
    for verb, paths in (("Wrote", created), ("Updated", edited)):
        if paths:
            yield f"{verb} {and_list(paths, len(paths))}."
    if not setup.changes and not setup.by_hand:
        yield "Nothing to change: the agents are listed, and the hook is there."
    for note in [*setup.notes, _verdict(setup, report, hook)]:
        yield from textwrap.wrap(note, 100, break_long_words=False, break_on_hyphens=False)

    shared = [change.path for change in setup.changes if setup.is_shared(change.path)]
    if shared and not setup.has(WORKFLOW_FILE):
        yield from ("", f"For GitHub, save this as {WORKFLOW_FILE}:", "")
        action = hook.origin and hook.origin.action
        yield from WORKFLOW.format(action=action or SOME_ACTION).splitlines()
    for path, reason, lines in setup.by_hand:
        yield from ("", f"{path} was left alone, because {reason}. Add this by hand:", "")
        yield from lines.splitlines()
    staging = [shlex.join(["git", "add", *shared])] if shared else []
    if commands := setup.commands + staging:
        yield from ("", "Next, in the repository's root:", "")
        yield from (f"  {command}" for command in commands)


def _verdict(setup: Setup, report: Report, hook: Hook) -> str:
    if not hook.only_new:
        return f"Today {report.source} has no findings."
    totals = Counter(finding.severity for finding in report.findings)
    found = and_list(count(totals[kind], kind) for kind in ("error", "warning") if totals[kind])
    verdict = f"Today {report.source} has {found}; run `lint` for details."
    if setup.adds_hook:
        verdict += " These block nothing: the hook fails only on errors that a commit adds."
    return verdict
