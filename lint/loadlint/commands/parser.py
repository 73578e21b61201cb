"""The commands and their flags."""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from loadlint import __version__
from loadlint.errors import LoadlintError

COMMANDS = {
    "check": "report what agents lose or are fed (the default)",
    "context": "show what each agent loads when launched in a folder",
    "map": "show every file against every agent, as a table or a page",
    "why": "say why a file or a line does not reach an agent",
    "compare": "show what a change lets each agent read or run",
    "split": "end a cut by moving sections to linked pages",
    "verify": "run your installed agents against a mock model, and compare",
    "lsp": "run the language server for an editor",
    "explain": "show a rule's page, or list the rules",
    "init": "write .loadlint.yaml and add the commit hook",
}
EXAMPLES = """\
examples:
  lint                            check the staged tree
  lint --worktree                 check the files on disk
  lint --since origin/main        fail only on findings that are new
  lint --format sarif --output loadlint.sarif
  lint --diff                     show the safe fixes
  lint context api --agent codex  see what Codex loads when launched in api/
  lint explain truncated-file

`lint COMMAND --help` lists a command's flags.
exit codes: 0 passed, 1 findings at or above --fail-on, 2 could not run
"""


class Parser(argparse.ArgumentParser):
    """An argument parser that knows the shared flags, and raises `LoadlintError` on bad usage."""

    def __init__(self, command: str, description: str, epilog: str = "") -> None:
        layout = partial(argparse.RawDescriptionHelpFormatter, width=80)
        name = f"lint {command}".strip()
        super().__init__(
            name, None, description, epilog, formatter_class=layout, allow_abbrev=False
        )
        self.add_argument(
            "--version", action="version", version=f"loadlint {__version__}",
            help=argparse.SUPPRESS if command else "show the version and exit",
        )  # fmt: skip

    def error(self, message: str) -> NoReturn:
        raise LoadlintError(f"{message}; see `{self.prog} --help`")

    def add_repeatable(self, flag: str, metavar: str, help: str, **more: Any) -> None:
        self.add_argument(flag, action="append", default=[], metavar=metavar, help=help, **more)

    def add_config_flags(self) -> None:
        agent_help = "only this agent, such as codex or claude; repeatable"
        self.add_repeatable("--agent", "NAME", agent_help)
        config = self.add_mutually_exclusive_group()
        config.add_argument("--config", metavar="FILE", help="use this instead of .loadlint.yaml")
        config.add_argument(
            "--isolated", dest="config", action="store_const", const=False,
            help="disregard the repository's config, as for someone else's clone",
        )  # fmt: skip

    def add_project_flags(self, default_source: str) -> None:
        self.add_config_flags()
        source = self.add_mutually_exclusive_group()
        for kind, what in (("staged", "the staged tree"), ("worktree", "the files on disk")):
            text = f"read {what} (the default)" if kind == default_source else f"read {what}"
            source.add_argument(
                f"--{kind}", dest="source", action="store_const", const=kind, help=text
            )
        source.add_argument("--rev", metavar="REV", help="read a commit")
        # None means the staged tree in a git repository, and the disk elsewhere.
        self.set_defaults(source=None if default_source == "staged" else default_source)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    command, rest = "check", list(arguments)
    first = rest[0] if rest else "-"
    if first in COMMANDS:
        command = rest.pop(0)
    elif not first.startswith("-") and not {"/", ".", os.sep} & set(first):
        from loadlint.config.validation import suggest

        hint = (
            f"to check that path, write ./{first}"
            if os.path.exists(first)
            else suggest(first, COMMANDS)
        )
        raise LoadlintError(f"unknown command `{first}`; {hint}")
    module = import_module(f"loadlint.commands.{command}")
    if first in COMMANDS:
        parser = Parser(command, f"{COMMANDS[command].capitalize()}.", module.EXAMPLES)
    else:
        listed = "".join(f"  {name:<9} {text}\n" for name, text in COMMANDS.items())
        about = "Find the instructions that coding agents silently skip, cut or block."
        parser = Parser("", f"{about}\n\ncommands:\n{listed}", EXAMPLES)
    module.add_flags(parser)
    parser.set_defaults(run=module.run)
    if first.startswith("-") and "--" not in rest and not COMMANDS.keys().isdisjoint(rest):
        # Flags may stand before the command, which then looks like the first path.
        for word in parser.parse_known_intermixed_args(rest)[0].paths[:1]:
            if word in COMMANDS:
                rest.remove(word)
                return parse([word, *rest])
    return parser.parse_intermixed_args(rest)
