"""`lint lsp`: start the language server."""

import os
import shlex
import sys
from argparse import SUPPRESS, Namespace
from importlib.util import find_spec

from loadlint.commands import output
from loadlint.commands.init.origin import installed_requirement
from loadlint.commands.parser import Parser
from loadlint.errors import LoadlintError

EXAMPLES = """\
Your editor starts this command, and speaks the Language Server Protocol to it on
standard input and output. It needs the extra `loadlint[lsp]`.

examples:
  lint lsp
  lint lsp --agent codex
"""


def add_flags(parser: Parser) -> None:
    parser.add_config_flags()
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)  # some editors add it


def run(options: Namespace) -> int:
    if not find_spec("pygls"):
        raise LoadlintError(f"`lint lsp` needs the extra loadlint[lsp]; {_how_to_install()}")
    from loadlint.lsp.protocol import serve
    from loadlint.lsp.session import Options

    # An editor that git started inherits these, and they would apply to every open project.
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        os.environ.pop(name, None)
    config = options.config and os.path.abspath(options.config)
    os.chdir(os.sep)  # the server may outlive the folder that it started in
    if sys.stdin.isatty():
        output.say("waiting for an editor to speak; see `lint lsp --help`, or press Ctrl-D")
    return serve(Options(options.agent, config))


def _how_to_install() -> str:
    origin = installed_requirement()
    requirement = shlex.quote(f"loadlint[lsp] @ {origin}" if origin else ".[lsp]")
    python = shlex.quote(sys.executable)
    pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f"{'' if origin else 'in a clone of loadlint, '}run: {pip} {requirement}"
