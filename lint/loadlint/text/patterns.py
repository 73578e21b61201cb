"""Lists of globs, indexed so that a path meets only the few that may match it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from loadlint.text.globs import is_literal, matcher
from loadlint.text.paths import upwards


class Globs:
    """A list of globs, each indexed by a name that every matching path must hold."""

    def __init__(self, globs: Iterable[str]) -> None:
        self.globs = list(globs)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for number, glob in enumerate(self.globs):
            names = filter(is_literal, re.sub(r"(?s)[\[{(].*", "*", glob).split("/"))
            rarest = min(names, key=lambda name: len(self._by_name[name]), default="/")
            self._by_name[rarest].append(number)

    def matching(self, path: str) -> list[int]:
        """Return the numbers of the globs that match the path."""
        near = (n for name in {"/", *path.split("/")} for n in self._by_name.get(name, ()))
        return [n for n in near if self._matches(self.globs[n], path)]

    def _matches(self, glob: str, path: str) -> bool:
        return matcher(glob)(path)


class ConfigGlobs(Globs):
    """The config's globs, which count from the root. A folder covers its contents."""

    def __init__(self, globs: Iterable[str]) -> None:
        super().__init__(glob.removeprefix("./").strip("/") for glob in globs)

    def _matches(self, glob: str, path: str) -> bool:
        return glob == path or matcher(glob)(path)  # people write `app/[id]` and mean just that

    def covering(self, path: str) -> Iterator[int]:
        return (number for up in upwards(path)[:-1] for number in self.matching(up))

    def cover(self, path: str) -> bool:
        return bool(self.globs) and next(self.covering(path), None) is not None


class GitPatterns:
    """Lines in the language of .gitignore, to which some agents add braces."""

    def __init__(self, lines: Iterable[str], *, braces: bool = False) -> None:
        trimmed = (line.rstrip(" ") for line in lines if not line.startswith("#"))
        self._lines = [line + " " if line.endswith("\\") else line for line in trimmed if line]
        self._globs = Globs(_as_glob(line, braces) for line in self._lines)

    def matching(self, path: str) -> list[int]:
        """Return the numbers of the lines that match the path itself. Folders end in a slash."""
        found = sorted(self._globs.matching(path.rstrip("/")))
        return [n for n in found if path.endswith("/") or not self._lines[n].endswith("/")]

    def verdict(self, path: str) -> bool | None:
        """Return True if the last matching line ignores the path, or None if no line matches."""
        found = self.matching(path)
        return not self._lines[found[-1]].startswith("!") if found else None

    def cover(self, path: str) -> bool:
        """Return True if the path, or a folder above it, is matched."""
        folders = (path[: slash.end()] for slash in re.finditer("/", path))
        return any(self.verdict(folder) for folder in folders) or bool(self.verdict(path))


def _as_glob(line: str, braces: bool) -> str:
    glob = line.removeprefix("!").removesuffix("/")
    glob = re.sub(r"(?<!\\)[(]" if braces else r"(?<!\\)[({]", r"\\\g<0>", glob)
    return glob.removeprefix("/") if "/" in glob else f"**/{glob}"
