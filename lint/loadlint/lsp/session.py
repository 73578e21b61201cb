"""Keep a project's tree and its latest check while an editor has it open."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from loadlint.checker.finding import Report
from loadlint.checker.registry import all_rules
from loadlint.checker.run import check
from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.loading.environment import Environment
from loadlint.lsp.tree import LiveTree
from loadlint.lsp.watch import Watch
from loadlint.project.project import Project
from loadlint.snapshot.source import Source
from loadlint.workspace import ConfigChoice, open_project, open_source


class Options(NamedTuple):
    agents: Sequence[str]
    config: ConfigChoice


class Failure(NamedTuple):
    """The reason why a check could not run as asked. A fault in the config has a path and line."""

    message: str
    path: str | None = None
    line: int = 1


class Session:
    """One open project, which is checked again only when something that it reads has changed."""

    def __init__(self, root: str, options: Options) -> None:
        self.root, self._options = root, options
        self.report: Report | None = None
        self.failure: Failure | None = None
        self._is_stale = True
        self._open()
        self.tree = LiveTree(root, self._source.tree.eager_paths, self._is_tracked)
        self.tree.can_link = self._source.tree.can_link
        self.tree.history = lambda: self.source.history
        self.tree.git_ignores = self._git_ignores

    def _open(self) -> None:
        self._outside = Watch(self.root)  # what a check reads besides the tree
        # Outside git, the current folder is taken as the project, and an editor's is arbitrary.
        with contextlib.chdir(self.root):
            self._source = open_source(self.root, "worktree")
        if not self._source.in_git:
            self._outside.add(".git")

    def close(self) -> None:
        self._source.__exit__()

    @property
    def source(self) -> Source:
        """Return the source, and watch its git index from now on."""
        if self._source.in_git:
            self._outside.add(self._source.repository.index_file)
        return self._source

    def _is_tracked(self, path: str) -> bool:
        index = self.source.index
        return index is not None and index.is_tracked(path)

    def _git_ignores(self, path: str) -> bool:
        return self._source.in_git and self._source.repository.ignores(path)

    def update(self, buffers: Mapping[str, str], *, poll: bool) -> bool:
        """Check again if anything that a check reads has changed. Return True if so."""
        try:
            with as_loadlint_error():
                self._is_stale |= self.tree.lay(buffers)
                if poll:
                    self._poll()
                if not self._is_stale:
                    return False
                self._is_stale = False
                project = self._open_project()
                self.report = check(project, all_rules()) if project else None
        except LoadlintError as error:
            self.report, self.failure = None, Failure(str(error))
        return True

    def _poll(self) -> None:
        self._is_stale |= self.tree.poll()
        if self._outside.poll():
            self.close()
            self._open()
            self._is_stale = True

    def _open_project(self) -> Project | None:
        agents, config = self._options
        if config:
            self._outside.add(str(config))
        self._source.tree, self.failure = self.tree, None
        try:
            return open_project(self._source, agents, config)
        except LoadlintError as error:
            self.failure = self._placed(str(error))
        # A config is broken at most keystrokes while it is typed, so use the last good one.
        if not self.report:
            return None
        last = self.report.project.config._replace(file=None)
        return Project(Environment(self.tree, last), agents)

    def _placed(self, message: str) -> Failure:
        found = re.fullmatch(r"(.+?):(\d+): (.+)", message, re.DOTALL)
        if found and self.tree.look(found[1]).is_file:
            return Failure(found[3], found[1], int(found[2]))
        return Failure(message)
