"""The one error that loadlint raises, and the severities of findings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Severity = Literal["note", "warning", "error"]
FailOn = Literal["error", "warning", "never"]
RANK = {"note": 0, "warning": 1, "error": 2, "never": 3}


class LoadlintError(Exception):
    """loadlint could not run. The message is one line that says why."""


@contextmanager
def as_loadlint_error() -> Iterator[None]:
    """Turn any failure into a `LoadlintError`, for the command and for the Python functions."""
    try:
        yield
    except LoadlintError:
        raise
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        raise LoadlintError(f"{error.strerror or error}{place}") from error
    except Exception as error:
        if os.environ.get("LOADLINT_DEBUG"):
            raise
        message = f"internal error: {error!r}; set LOADLINT_DEBUG=1 for the traceback"
        raise LoadlintError(message) from error
