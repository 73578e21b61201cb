"""Write to the terminal, a pipe or a file."""

import os
import sys

from loadlint.report.escape import printable, without_controls
from loadlint.report.style import Style


def style(destination: str | None = None) -> Style:
    if destination or not sys.stdout.isatty():
        return Style()
    import shutil

    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    columns = shutil.get_terminal_size().columns
    return Style(colour, max(min(columns, 110), 40))


def write(text: str, destination: str | None = None) -> None:
    if destination:
        with open(destination, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(text)
        return
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader closed the pipe, as `head` does. The exit code still gives the result.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_verbatim(text: str, destination: str | None = None, *, is_patch: bool = False) -> None:
    """Write repository text as it is, but so that no terminal or CI runner obeys it."""
    if not destination and (sys.stdout.isatty() or not is_patch):  # a piped patch must apply
        text = without_controls(text)
    if os.environ.get("GITHUB_ACTIONS") and not destination:
        token = os.urandom(16).hex()
        text = f"::stop-commands::{token}\n{text}\n::{token}::\n"
    write(text, destination)


def say(message: str) -> None:
    sys.stderr.write(as_line(message))


def as_line(message: str) -> str:
    return f"loadlint: {printable(message)}\n"
