"""Find the files that may be shortened, what could move out of each, and the resulting edits."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.config.validation import suggest
from loadlint.errors import LoadlintError
from loadlint.fix.preview import Preview
from loadlint.fix.split.outline import Outline, Stretch
from loadlint.fix.split.pages import Move, Namer, folder_for, pointer, stem_for
from loadlint.fix.split.pins import Pins, imports_in, linked_headings
from loadlint.fix.split.rewrite import rewrite
from loadlint.fix.split.solve import Saving
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.content import Span, first_bad_byte
from loadlint.text.paths import depth, join, parent
from loadlint.text.phrases import and_list, quote

STAYS = "the title, an import, generated or flagged text, or a heading that another file links to"


class Shortened(NamedTuple):
    file: Node
    moves: list[Move]
    copies: Sequence[str]
    pages: list[Edit]
    data: bytes


class Long(NamedTuple):
    """A file that may be shortened."""

    file: Node
    outline: Outline
    folder: str  # for its pages
    copies: tuple[str, ...]  # its verbatim copies for other agents, which must not drift from it

    def priced(self) -> Iterator[tuple[Stretch, Saving]]:
        path, outline = self.file.real, self.outline
        for stretch in (*outline.sections(), *outline.runs(), *outline.tails()):
            move = Move(stretch, join(self.folder, f"{stem_for(stretch, path)}.md"))
            gone, left = self.file.content.slice(stretch.span), f"\n{pointer(move, path)}\n"
            size = len(gone.encode()) - len(left.encode(errors="surrogateescape"))
            yield stretch, Saving(size, len(gone) - len(left))

    def shorten(self, tree: Snapshot, stretches: Iterable[Stretch], namer: Namer) -> Shortened:
        moves = [Move(each, namer.name(each, self.file.real, self.folder)) for each in stretches]
        texts = rewrite(tree, self.file, moves).items()
        *pages, own = (Edit(path, text.encode(errors="surrogateescape")) for path, text in texts)
        return Shortened(self.file, moves, self.copies, pages, own.data or b"")


class Sources:
    def __init__(self, preview: Preview, security_rules: Container[str], limit: int) -> None:
        self._trial, self._limit, project = preview, limit, preview.project
        self.refused: dict[str, str] = {}
        self._opened: dict[str, Long] = {}
        self._homes: dict[str, str] = {}  # the folder that each file instructs
        self._names: dict[str, set[str]] = defaultdict(set)  # the paths that lead to it
        for agent in all_agents():
            for found in filter(project.inventory.counts, project.inventory.files(agent)):
                self._homes.setdefault(found.file.real, found.folder)
                self._names[found.file.real].add(found.file.path)
        self._copies: dict[tuple[str, bytes], list[str]] = defaultdict(list)
        for path in sorted(
            filter(preview.guards.may_edit, self._homes), key=lambda p: (depth(p), p)
        ):
            self._copies[self._homes[path], preview.tree.look(path).content.data].append(path)
        # To move such text would hide it from a reviewer, and separate it from its finding.
        self._flagged: dict[str, list[Span]] = defaultdict(list)
        for finding in preview.findings:
            span = finding.problem.span
            if span and finding.rule in security_rules and finding.severity != "note":
                self._flagged[finding.path].append(span)

    def _alike(self, path: str) -> list[str]:
        key = self._homes.get(path, parent(path)), self._trial.tree.look(path).content.data
        return self._copies[key] if path in self._copies.get(key, ()) else [path]

    def original(self, path: str) -> str:
        """Return the file that stands for a path and its verbatim copies."""
        return self._alike(path)[0]

    def launches(self, source: Long) -> int:
        """Count the launch folders from which a checked agent gets the file at start-up."""
        project = self._trial.project
        met = (each for agent in project.agents for each in project.outcomes.of(agent, source.file))
        sent = (each for each in met if each.delivery.arrives_at_startup)
        return len({folder for each in sent for folder in each.folders}) or 1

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
        preview, file = self._trial, self._trial.tree.look(path)
        if not file.is_file or not preview.guards.may_edit(path):
            return "it is not an instruction file that the check covers"
        if file.content.unreadable or first_bad_byte(file.content) is not None:
            return "it was not read" if file.content.unreadable else "it is not UTF-8"
        is_ignored = preview.tree.ignores(path) and not preview.start.tree.is_tracked(path)
        if is_ignored or preview.project.role_of(file) == "personal":
            return "it is personal, and its pages would be shared"
        if not (folder := folder_for(preview.tree, self._homes.get(path, parent(path)))):
            return "git ignores each folder where its pages could go"
        names = {path}.union(*(self._names[each] for each in self._alike(path)))
        anchors = {each.anchor for name in names for each in preview.guards.referrers.get(name, ())}
        fixed = [*imports_in(preview.project, file), *linked_headings(file.content, anchors)]
        pins = Pins(file.content, [*fixed, *self._flagged[path]])
        return Long(
            file, Outline(file.content, pins, self._limit), folder, tuple(self._alike(path)[1:])
        )

    def section(self, title: str, paths: Sequence[str]) -> tuple[str, list[Stretch]]:
        """Find the one file that has a title, and its sections of that name."""
        wanted = _as_typed(markdown.plain(title.lstrip("# ")))
        titles = {
            path: [
                markdown.plain(h.title)
                for h in markdown.headings(self._trial.tree.look(path).content)
            ]
            for path in paths
        }
        holders = [path for path in paths for each in titles[path] if _as_typed(each) == wanted]
        if not holders:
            known = [each.replace("`", "") for path in paths for each in titles[path]]
            hint = f"; {suggest(title, known)}" if known else ""
            raise LoadlintError(
                f"no section {quote(title)} in {and_list(paths) or 'any file'}{hint}"
            )
        if len(set(holders)) > 1:
            raise LoadlintError(
                f"{and_list(dict.fromkeys(holders))} each have {quote(title)}; name one file"
            )
        if not (source := self.open(holders[0])):
            raise LoadlintError(f"cannot split {holders[0]}: {self.refused[holders[0]]}")
        found = [each for each in source.outline.sections() if _as_typed(each.title) == wanted]
        if not found:
            raise LoadlintError(
                f"{quote(title)} cannot leave {holders[0]}: it is empty, or holds {STAYS}"
            )
        return holders[0], found


def _as_typed(title: str) -> str:
    """Drop a title's case and backticks. People leave backticks out, as a shell would run them."""
    return title.replace("`", "").casefold()
