"""Which instructions does each coding agent really receive?

`check`, `context` and `LoadlintError` are the public API; every submodule is internal.
"""

TYPE_CHECKING = False  # importing nothing here lets `__main__` mend the path first

if TYPE_CHECKING:
    from loadlint.api import LoadlintError, check, context

__all__ = ["LoadlintError", "check", "context"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    # On demand, so that the command's error boundary is in place before anything heavy loads.
    if name not in __all__:
        raise AttributeError(f"module 'loadlint' has no attribute {name!r}")
    from loadlint import api

    return getattr(api, name)
