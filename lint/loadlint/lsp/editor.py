"""Track the editor's open folders and documents, their projects, and the diagnostics of each."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.lsp import diagnostics
from loadlint.lsp.diagnostics import Mark
from loadlint.lsp.places import Places, file_of, within
from loadlint.lsp.session import Options, Session
from loadlint.snapshot.source import find_checkout
from loadlint.text.paths import inside

Diagnostics = dict[str, list[types.Diagnostic]]  # by URI


class Document(NamedTuple):
    text: str
    version: int


class View(NamedTuple):
    """A project as it was last checked, in the editor's terms."""

    session: Session
    places: Places
    marks: dict[str, list[Mark]]
    diagnostics: Diagnostics


class Editor:
    """All that one editor has open, with a `View` of each project."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.encoding = "utf-16"
        self.folders: list[str] = []  # as the editor spells them
        self.documents: dict[str, Document] = {}  # by URI, the last edited last
        self.views: dict[str, View] = {}  # by root
        self._layout: object = None
        self._refused: dict[str, str] = {}  # why a root could not be opened

    def update(self, *, poll: bool) -> bool:
        """Check the projects that have changed. Return True if there were any."""
        opened = {uri: file for uri in self.documents if (file := file_of(uri))}
        roots = self._roots(opened.values())
        layout, self._layout = self._layout, (roots, set(opened))
        is_rearranged = has_changed = layout != self._layout
        for root in self.views.keys() - roots:
            self.views.pop(root).session.close()
        self._refused.clear()
        for root in sorted(roots):
            if not (session := self._session(root)):
                continue
            if session.update(self._buffers(root, opened), poll=poll) or is_rearranged:
                places = Places(session.tree, self._spelled(root), opened, self.encoding)
                inner = [path for other in roots if (path := within(root, other))]
                self.views[root], has_changed = _view(session, places, inner), True
        return has_changed

    def _session(self, root: str) -> Session | None:
        try:
            with as_loadlint_error():
                known = self.views.get(root)
                return known.session if known else Session(root, self._options)
        except LoadlintError as error:
            self._refused[root] = str(error)
            return None

    def _roots(self, files: Iterable[str]) -> set[str]:
        """Return the project roots. A file outside git adds none: its folder may be a home."""
        folders = [os.path.realpath(folder) for folder in self.folders if os.path.isdir(folder)]
        roots = {find_checkout(folder) or folder for folder in folders}
        return roots | {root for file in files if (root := find_checkout(os.path.dirname(file)))}

    def _buffers(self, root: str, opened: dict[str, str]) -> dict[str, str]:
        paths = ((within(root, os.path.realpath(file)), uri) for uri, file in opened.items())
        return {path: self.documents[uri].text for path, uri in paths if path}

    def _spelled(self, root: str) -> str:
        return next((each for each in self.folders if os.path.realpath(each) == root), root)

    def find(self, uri: str) -> tuple[View, str] | None:
        """Return the innermost project that holds a document, and its path there."""
        if file := file_of(uri):
            for root in sorted(self.views, reverse=True):
                if path := within(root, file):
                    return self.views[root], path
        return None

    def diagnostics(self) -> Diagnostics:
        merged: Diagnostics = {}
        for view in self.views.values():
            for uri, found in view.diagnostics.items():
                merged.setdefault(uri, []).extend(found)
        return merged

    def failures(self) -> Iterator[str]:
        """Yield the errors that leave a project unchecked, or that belong to no file."""
        yield from (f"cannot check {root}: {why}" for root, why in self._refused.items())
        for root, (session, *_) in self.views.items():
            if (failure := session.failure) and not (session.report and failure.path):
                place = f"{failure.path}:{failure.line}: " if failure.path else ""
                yield f"cannot check {root}: {place}{failure.message}"


def _view(session: Session, places: Places, inner_roots: list[str]) -> View:
    marks = diagnostics.marks_in(session.report, places) if session.report else {}
    by_path = {
        path: diagnostics.for_file(its_own, places)
        for path, its_own in marks.items()
        if not any(inside(path, root) for root in inner_roots)  # those have their own config
    }
    if (failure := session.failure) and (path := failure.path):
        by_path.setdefault(path, []).append(diagnostics.for_config(failure, path, places))
    by_uri: Diagnostics = {}
    for path, found in by_path.items():
        for uri in places.uris(path):
            by_uri.setdefault(uri, []).extend(found)
    return View(session, places, marks, by_uri)
