"""The modules of a package, for what registers itself by being there."""

import os
from collections.abc import Iterable


def modules_in(folders: Iterable[str]) -> list[str]:
    """Return the public ones. `pkgutil` would load `inspect` for this, a twentieth of a run."""
    found = set()
    for folder in folders:
        for name in os.listdir(folder):
            if name.endswith(".py") or os.path.isfile(f"{folder}/{name}/__init__.py"):
                found.add(name.removesuffix(".py"))
    return sorted(name for name in found if name.isidentifier() and not name.startswith("_"))
