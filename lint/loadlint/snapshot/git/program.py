"""How to start git safely. This imports nothing, so that a hook's short way can use it."""

import os

# The repository's config must not make git run a program or open a connection.
SAFE_FLAGS = (
    *("-c", "core.fsmonitor=false", "-c", "protocol.allow=never"),
    *("--no-literal-pathspecs", "--no-optional-locks", "--no-pager"),
)
SAFE_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_FLUSH": "1",
    "LC_ALL": "C",
}
DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=none")


def find_git() -> str | None:
    """Search PATH alone. Windows tries the current folder first, which is the checked tree."""
    name = "git.exe" if os.name == "nt" else "git"
    places = (
        os.path.join(folder, name)
        for folder in os.environ.get("PATH", os.defpath).split(os.pathsep)
        if os.path.isabs(folder)
    )
    return next(
        (each for each in places if os.path.isfile(each) and os.access(each, os.X_OK)), None
    )
