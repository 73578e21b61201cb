"""Find the files that may be shortened, what could move out of each, and the resulting edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.checker.ignores import matching_ignores
from loadlint.config.validation import suggest
from loadlint.errors import LoadlintError
from loadlint.fix.links import linked_anchors, own_anchors
from loadlint.fix.preview import Preview
from loadlint.fix.split.costs import costs
from loadlint.fix.split.pages import Move, Namer, Part, folder_for, pointer, stem_for, topics_in
from loadlint.fix.split.pins import Pin, Pins, imports_in, linked_headings
from loadlint.fix.split.rewrite import doubtful_links, rewrite
from loadlint.fix.split.sections import Section, body_of, outline
from loadlint.fix.split.solve import Offer
from loadlint.loading.plan import Unit
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.content import Span, first_bad_byte, length
from loadlint.text.paths import depth, join, name_of, parent
from loadlint.text.phrases import and_list, quote

# Costs are in characters of plain text that stop loading. A slight page is a last resort.
PAGE_COST, SLIGHT_COST = 8000, 60_000
SLIGHT, SMALL_FILE = 800, 12_000  # characters
NO_HEADINGS = "it has no headings to split at; add some"


class Shortened(NamedTuple):
    file: Node
    moves: list[Move]
    copies: Sequence[str]
    pages: list[Edit]
    data: bytes


class Long(NamedTuple):
    """A file that may be shortened."""

    file: Node
    offers: list[Offer]
    staying: list[tuple[Section, str]]  # the other sections, each with the reason
    folder: str  # for its pages
    copies: list[str]  # its verbatim copies for other agents, which must not drift from it

    def shorten(self, tree: Snapshot, chosen: Iterable[Offer], namer: Namer) -> Shortened:
        path = self.file.real
        moves = [Move(o.part, namer.name(o.part.section, path, self.folder)) for o in chosen]
        texts = rewrite(tree, self.file, moves).items()
        *pages, own = (Edit(path, text.encode(errors="surrogateescape")) for path, text in texts)
        return Shortened(self.file, moves, self.copies, pages, own.data or b"")


class Sources:
    def __init__(self, preview: Preview, kept_titles: Sequence[str], *, is_draft: bool) -> None:
        self._preview, project = preview, preview.project
        self._kept = set(map(_as_typed, kept_titles))
        self.refused: dict[str, str] = {}
        self._opened: dict[str, Long] = {}
        self._anchors = cache(partial(linked_anchors, preview.tree, only_pages=is_draft))
        self._homes: dict[str, str] = {}  # the folder that each file instructs
        self._names: dict[str, set[str]] = defaultdict(set)  # of the links that lead to it
        for agent in all_agents():
            for found in filter(project.inventory.counts, project.inventory.files(agent)):
                self._homes.setdefault(found.file.real, found.folder)
                self._names[found.file.real].add(name_of(found.file.path))
        self._copies: dict[tuple[str, bytes], list[str]] = defaultdict(list)
        for path in sorted(filter(preview.guards.covers, self._homes), key=lambda p: (depth(p), p)):
            if not project.generators.source_of(path):
                self._copies[self._homes[path], preview.tree.look(path).content.data].append(path)
        # To move such text would hide it from a reviewer, or part it from its `ignore` entry.
        self._flagged: dict[str, list[Pin]] = defaultdict(list)
        excuses = matching_ignores(project.config.ignore, preview.raw_findings)
        for (rule, problem), entries in zip(preview.raw_findings, excuses, strict=True):
            if problem.span and (rule.security or (entries and problem.matched)):
                self._flagged[problem.path].append(Pin(problem.span, f"a {rule.id} finding"))

    def _alike(self, path: str) -> list[str]:
        key = self._homes.get(path, parent(path)), self._preview.tree.look(path).content.data
        return self._copies[key] if path in self._copies.get(key, ()) else [path]

    def original(self, path: str) -> str:
        """Return the file that stands for a path and its verbatim copies."""
        return self._alike(path)[0]

    def open(self, path: str) -> Long | None:
        """Return a file that may be shortened, or else note why not."""
        if path not in self._opened and path not in self.refused:
            opened = self._open(path)
            if isinstance(opened, str):
                self.refused[path] = opened
            else:
                self._opened[path] = opened
        return None if path in self.refused else self._opened[path]

    def _open(self, path: str) -> Long | str:
        project, file = self._preview.project, self._preview.tree.look(path)
        if not file.is_file or not self._preview.guards.covers(path):
            return "it is not an instruction file that the check covers"
        if source := project.generators.source_of(path):
            return f"it is generated; make the edit in {source}"
        if file.content.unreadable or first_bad_byte(file.content) is not None:
            return "it was not read" if file.content.unreadable else "it is not UTF-8"
        is_ignored = not project.tree.is_tracked(path) and project.tree.ignores_here(path)
        if is_ignored or project.role_of(file) == "personal":
            return "it is personal, and its pages would be shared"
        if not (whole := outline(file.content)).children:
            return NO_HEADINGS
        if not (folder := folder_for(project, home := self._homes.get(path, parent(path)))):
            return "git ignores each folder where its pages could go, or the check skips it"
        pins = Pins(file.content, whole, self._pins(file, whole))
        offers, staying = [], [(whole, "it stands under no heading of its own; add some")]
        # Fewer launches lose the text of a deep file. And nobody expects a small file to be split.
        factor = (1.5 if home == "" else 1) * max(SMALL_FILE / file.content.size, 1)
        for section, cost in reversed(costs(file.content, whole).items()):
            body = body_of(file.content, section)
            why = pins.objection(section, body) if body else "it is empty, or no blank line ends it"
            if why or not body:
                staying.append((section, why or ""))
                continue
            move = Move(
                Part(section, body, cost, topics_in(file.content, section)),
                join(folder, f"{stem_for(section, path)}.md"),
            )
            price = (cost.amount + (PAGE_COST if length([body]) > SLIGHT else SLIGHT_COST)) * factor
            offers.append(Offer(path, move.part, _saving(file, move), price))
        return Long(file, offers, staying, folder, self._alike(path)[1:])

    def _pins(self, file: Node, whole: Section) -> Iterator[Pin]:
        alike = self._alike(file.real)
        names = {name_of(file.real)}.union(*(self._names[path] for path in alike))
        anchors = {anchor for name in names for anchor in self._anchors().get(name, ())}
        yield from linked_headings(file.content, anchors | own_anchors(file.content))
        yield from imports_in(self._preview.project, file)
        yield from doubtful_links(self._preview.tree, file)
        yield from (pin for path in alike for pin in self._flagged[path])
        for section in whole.descendants():
            if markdown.anchor(section.title) in anchors:  # its readers may be people
                yield Pin(section.own_text, "text that another file links to")
            if _as_typed(section.title) in self._kept:
                yield Pin(Span(section.heading.start, section.end), "text that --keep names")

    def holders(self, title: str, paths: Sequence[str]) -> list[str]:
        """Return the files that have a heading of this title. It is an error if none has."""
        files = map(self._preview.tree.look, paths)
        titles = [(file.path, h.title) for file in files for h in markdown.headings(file.content)]
        if found := [path for path, each in titles if _as_typed(each) == _as_typed(title)]:
            return list(dict.fromkeys(found))
        known = [markdown.plain(each).replace("`", "") for _, each in titles]
        hint = f"; {suggest(title, known)}" if known else ""
        raise LoadlintError(f"no section {quote(title)} in {and_list(paths) or 'any file'}{hint}")

    def named(self, title: str, paths: Sequence[str]) -> list[Offer]:
        """Find the one file that has a title, and its sections of that name."""
        path, *others = self.holders(title, paths)
        if others:
            names = and_list([path, *others])
            raise LoadlintError(f"{names} each have {quote(title)}; name one file")
        if not (source := self.open(path)):
            raise LoadlintError(f"cannot split {path}: {self.refused[path]}")
        wanted = _as_typed(title)
        if found := [o for o in source.offers if _as_typed(o.part.section.title) == wanted]:
            return found
        reasons = (why for section, why in source.staying if _as_typed(section.title) == wanted)
        why = next(reasons, "it is the file's title")
        raise LoadlintError(f"{quote(title)} cannot leave {path}: {why}")


def _saving(file: Node, move: Move) -> dict[Unit, int]:
    gone, left = file.content.slice(move.part.body), pointer(move, file)
    size = len(gone.encode()) - len(left.encode(errors="surrogateescape"))
    return {"bytes": size, "characters": len(gone) - len(left)}


def _as_typed(title: str) -> str:
    """Drop a title's markup and case. People leave backticks out, as a shell would run them."""
    return markdown.plain(title.lstrip("# ")).replace("`", "").casefold()
