"""The command line, and the only place where an error becomes a message and an exit code.

Each import waits until it is needed, since most runs of a hook end before any model loads.
"""

from __future__ import annotations

from loadlint.commands import process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import NoReturn

    from loadlint.commands.record import Hook

COULD_NOT_RUN, INTERRUPTED = 2, 130


def run() -> NoReturn:
    """Run the `lint` console script, and exit."""
    process.run_and_exit(_in_own_process)


def _in_own_process(arguments: Sequence[str]) -> int:
    hook = None
    try:
        if process.is_in_hook():
            from loadlint.commands import record

            hook = record.hook_for(list(arguments))
            if hook and record.answered(hook):
                return 0
        from loadlint import cores
    except KeyboardInterrupt:
        return INTERRUPTED
    cores.allow_workers()
    return main(arguments, hook)


def main(arguments: Sequence[str], hook: Hook | None = None) -> int:
    from loadlint.errors import LoadlintError, as_loadlint_error

    try:
        from loadlint.commands import output, parser

        with as_loadlint_error():
            options = parser.parse(arguments)
            options.hook_state = hook
            return int(options.run(options))
    except LoadlintError as error:
        output.say(f"error: {error}")
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
