"""Tune the process for one short run. The Python API does none of this."""

from __future__ import annotations

import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import NoReturn


def is_in_hook() -> bool:
    """Return True in a hook. git sets the first variable; pre-commit and prek set the second."""
    return "GIT_INDEX_FILE" in os.environ or "PRE_COMMIT" in os.environ


def run_and_exit(main: Callable[[Sequence[str]], int]) -> NoReturn:
    gc.set_threshold(200_000)  # nearly every object lives until the end
    # pygit2 loads the TLS certificates on import, and fails on bad ones. No command needs any.
    os.environ.update(SSL_CERT_FILE=os.devnull, SSL_CERT_DIR=os.path.dirname(__file__))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        elif isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would be cp1252 with CRLF
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    status = main(sys.argv[1:])
    sys.stderr.flush()
    # Every command has flushed its output and ended its children. Taking the interpreter apart
    # object by object would only add to a hook's time.
    os._exit(status)
