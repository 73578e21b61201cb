"""The public functions."""

import os
from collections.abc import Sequence

from loadlint.checker.finding import Report
from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.snapshot.home import Home
from loadlint.views.context import Context, describe_all
from loadlint.workspace import PathLike, check_source, launch_for, open_project, open_source

__all__ = ["LoadlintError", "check", "context"]


def check(
    path: PathLike = ".",
    *,
    agents: Sequence[str] = (),
    config: PathLike | None = None,
    worktree: bool = False,
    rev: str | None = None,
    since: str | None = None,
) -> Report:
    """Lint the project that holds `path`, and keep the findings that touch `path`.

    Reads the staged tree unless told otherwise. Raises `LoadlintError` if it cannot run.
    """
    if worktree and rev:
        raise LoadlintError("`worktree` and `rev` name different trees; give one of them")
    with as_loadlint_error(), open_source(path, "worktree" if worktree else None, rev) as source:
        return check_source(source, [os.fspath(path)], agents, config, since=since)


def context(
    folder: PathLike = ".",
    *,
    agents: Sequence[str] = (),
    config: PathLike | None = None,
    touch: Sequence[PathLike] = (),
    home: PathLike | None = None,
) -> list[Context]:
    """Return what each agent loads from the work tree when it is launched in `folder`."""
    with as_loadlint_error(), open_source(folder, "worktree", keep_shell_project=True) as source:
        project = open_project(source, agents, config, Home(os.fspath(home)) if home else None)
        return describe_all(project, launch_for(source, folder, touch))
