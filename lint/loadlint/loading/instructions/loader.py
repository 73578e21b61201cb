"""Load the instructions of an ordinary agent, by running its searches in order."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import File, Sameness, Search
from loadlint.loading.imports import Imports
from loadlint.loading.instructions.cache import SegmentCache
from loadlint.loading.instructions.sending import LoadOptions, Match, hide, send, send_woken
from loadlint.loading.plan import Launch, Plan, When
from loadlint.snapshot.node import Node
from loadlint.text.paths import downwards, inside, parent


def anywhere(folder: str, launch: str) -> bool:
    return True


class Loader(NamedTuple):
    """An agent's searches in prompt order, and the options that they share."""

    searches: Sequence[Search]
    imports: Imports | None = None
    same: Sameness = "path"  # what counts as a repeat
    # Where the chain begins. Without a git root, `git-or-...` names the folder to use instead.
    root: Literal["git-or-launch", "git-or-project", "project"] = "git-or-launch"
    # Given a folder and the launch folder: does a read bring that folder's files?
    reaches: Callable[[str, str], bool] = inside
    sends_what_is_read: bool = True  # False where reading an instruction file does not attach it
    assumptions: Sequence[str] = ()

    @property
    def files(self) -> list[File]:
        in_project = (search for search in self.searches if search.where != "home")
        return list(dict.fromkeys(file for search in in_project for file in search.files))

    def load(self, environment: Environment, launch: Launch) -> Plan:
        return _Launch(self, environment, launch.folder).run(launch.reads)


@remembered
def _matches_by_folder(environment: Environment, declared: File) -> dict[str, Match]:
    return {}


class _Launch:
    def __init__(self, loader: Loader, environment: Environment, folder: str) -> None:
        self.loader, self.environment, self.folder = loader, environment, folder
        root = None if loader.root == "project" else environment.git_root(folder)
        self.root = folder if root is None and loader.root == "git-or-launch" else root or ""
        self.cache = SegmentCache(environment)
        self.done: set[Match] = set()

    def run(self, reads: Sequence[str]) -> Plan:
        chain = downwards(self.root, self.folder)
        places = {"home": [""], "root": chain[:1], "launch": chain[-1:], "between": chain[1:-1]}
        for search in self.loader.searches:
            if search.where == "long-chain":
                top = parent(self.environment.git_root(self.folder) or "")
                self._search(search, downwards(top, self.folder), "start-up")
            elif search.where != "read":
                self._search(search, places.get(search.where, chain), "start-up")
        visited = set(chain)
        for path in reads:
            folders = self._newly_reached(path, visited)
            for search in self.loader.searches:
                if search.where == "read":
                    self._search(search, folders, "on-read", reading=path)
            if self.loader.reaches(parent(path), self.folder):
                for rule in self.cache.woken_by(path):
                    self.cache.add(send_woken, rule)
        return Plan(self.cache.segments, assumptions=self.loader.assumptions)

    def _newly_reached(self, path: str, visited: set[str]) -> list[str]:
        folders, folder = [], parent(path)
        while folder not in visited and self.loader.reaches(folder, self.folder):
            folders.append(folder)
            visited.add(folder)
            folder = parent(folder)
        if folders and not self.loader.sends_what_is_read and not path.endswith("/"):
            visited.remove(folders[0])  # the file that is left out may come with a later read
        return folders[::-1]

    def _search(self, search: Search, folders: list[str], when: When, reading: str = "") -> None:
        matches = list(self._matches(search, folders[::-1] if search.order == "up" else folders))
        if search.order == "path":
            matches.sort(key=lambda match: match.files[0].path)
        if not matches:
            return
        imports = self.loader.imports.at(when) if self.loader.imports else None
        same = search.same or self.loader.same
        options = LoadOptions(
            when, same, imports, self.root, search.known_as, search.wins, search.filter
        )
        for match, winner in _with_winners(search, matches):
            is_being_read = not self.loader.sends_what_is_read and match.files[0].path == reading
            if match in self.done or is_being_read:
                continue
            self.done.add(match)
            if winner:
                self.cache.add(hide, match, when, winner)
            else:
                self.cache.add(send, match, options)

    def _matches(self, search: Search, folders: list[str]) -> Iterator[Match]:
        environment, files = self.environment, search.files
        if search.where == "home":
            files = [
                file._replace(pattern=path)
                for file in files
                for path in environment.home_path(file.pattern, search.moved_by)
            ]
        tables = [(declared, _matches_by_folder(environment, declared)) for declared in files]
        for folder in folders:
            for declared, known in tables:
                if folder not in known:
                    found = declared.find(environment, folder, declared.pattern)
                    known[folder] = Match(declared, folder, found)
                if known[folder].files:
                    yield known[folder]


def _with_winners(search: Search, matches: list[Match]) -> Iterator[tuple[Match, Node | None]]:
    """Yield each match with the file that hides it, if one does."""
    if search.pick == "all":
        yield from ((match, None) for match in matches)
        return
    contests: dict[str, dict[str, list[Match]]] = {}
    for match in matches:
        names = contests.setdefault(match.folder if search.pick == "first-in-folder" else "", {})
        names.setdefault(match.declared.pattern, []).append(match)
    ranks = {declared.pattern: rank for rank, declared in enumerate(search.files)}
    for names in contests.values():
        winner = None
        for name in sorted(names, key=lambda name: ranks.get(name, 0)):
            files = [file for match in names[name] for file in match.files]
            # A look-up that fails makes the name fail in every folder.
            broken = next((file for file in files if file.cannot_be_looked_up), None)
            yield from ((match, winner or broken) for match in names[name])
            if not winner and not broken:
                winner = next((file for file in files if search.wins(file)), None)
