"""The command line, and the only place where an error becomes a message and an exit code."""

from collections.abc import Sequence
from typing import NoReturn

from loadlint.commands.process import run_and_exit
from loadlint.errors import LoadlintError, as_loadlint_error

COULD_NOT_RUN, INTERRUPTED = 2, 130


def run() -> NoReturn:
    """Run the `lint` console script, and exit."""
    run_and_exit(main)


def main(arguments: Sequence[str]) -> int:
    try:
        from loadlint.commands import output, parser

        with as_loadlint_error():
            options = parser.parse(arguments)
            return int(options.run(options))
    except LoadlintError as error:
        output.say(f"error: {error}")
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
