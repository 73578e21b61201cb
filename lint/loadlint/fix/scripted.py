"""Finds the scripts that name an agent's files. Such a script may write them, or check them."""

import re
from collections.abc import Iterable
from functools import cached_property

from loadlint.snapshot.base import Snapshot
from loadlint.text.paths import name_of
from loadlint.text.shell import SCRIPT_ENDINGS

TASK_FILES = r"(?:^|/)(?:Makefile|justfile|package\.json|\.(?:github/workflows|husky|githooks)/.+)$"
# A script may join the parts of a path, as in `join(".cursor", "rules")`.
PLACE = r"""(\.[a-z]+)["'/\\, ]{1,6}(rules|instructions|steering)\b|([\w.-]*(?:\.md|rules))\b"""


class Scripts:
    def __init__(self, tree: Snapshot) -> None:
        self._tree = tree

    @cached_property
    def _named(self) -> dict[str, str]:
        """Map each name of a file or of a folder of rules to the first script that has it."""
        found: dict[str, str] = {}
        for path, entry in self._tree.everything.items():
            is_script = path.endswith(SCRIPT_ENDINGS) or re.search(TASK_FILES, path)
            if is_script and entry.kind == "file" and "/skills/" not in f"/{path}":
                text = self._tree.read_once(entry.key).text
                lines = (
                    line
                    for line in text.split("\n")
                    if re.search(r"\.md|rules|instructions|steering", line)
                )
                for top, inner, name in (
                    each for line in lines for each in re.findall(PLACE, line[:500])
                ):
                    found.setdefault(name or f"{top}/{inner}", path)
        return found

    def objection(self, paths: Iterable[str]) -> str | None:
        """Say which script names one of the files, or the folder of rules that holds it."""
        for path in paths:
            folder = re.search(
                r"\.[a-z]+/(?:rules|instructions|steering)(?=/)|\.clinerules(?=/)", path
            )
            place = folder[0] if folder else name_of(path)
            if script := self._named.get(place):
                return f"{script} names {place}, and may write or check it"
        return None
