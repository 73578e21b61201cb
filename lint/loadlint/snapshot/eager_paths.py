"""The paths that are listed at once. The rest of a large tree is listed only on demand."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache


class EagerPaths:
    """The paths that could be an agent's: dot paths, and those with an ending that it reads."""

    def __init__(self, patterns: Iterable[str]) -> None:
        endings = {
            pattern: "." + posixpath.basename(pattern).split(".")[-1] for pattern in patterns
        }
        self.endings = tuple(sorted({ending.lower() for ending in endings.values()}))
        outer = {ending.lower() for pattern, ending in endings.items() if pattern[0] != "."}
        self._search = re.compile("|".join([r"/\.", *map(re.escape, outer)])).search
        # git tries each pathspec on each path, so a single one matches every ending by its start.
        letters = ("".join(sorted({e[at] + e[at].upper() for e in outer})) for at in (1, 2))
        self.pathspecs = (".*", "*/.*", "*.[{}][{}]*".format(*letters))
        self.covered_top = lru_cache(1024)(self._covered_top)

    def covers(self, path: str) -> bool:
        return self._search("/" + path.lower()) is not None

    def _covered_top(self, path: str) -> str | None:
        """Return a path's first part, if everything of that name is listed at once."""
        top = path.partition("/")[0]
        return top if self.covers(top) else None
