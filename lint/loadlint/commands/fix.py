"""Prepare the safe fixes for `--fix` and `--diff`, and tell the user what became of each."""

import os
import shlex
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from loadlint.checker.finding import Report
from loadlint.fix.choose import ChosenFixes, accept, choose, ignoring
from loadlint.loading.agent import Agent
from loadlint.project.project import Project
from loadlint.project.runs import segments_of
from loadlint.remedies.remedy import Fix
from loadlint.snapshot import writer
from loadlint.snapshot.disk import DiskSnapshot
from loadlint.snapshot.source import Source
from loadlint.text.phrases import and_list, count


class Repair(NamedTuple):
    """The chosen fixes, and the changes that they make to the work tree."""

    root: str
    choice: ChosenFixes
    personal: list[str]  # files for the user to untrack
    changes: list[writer.FileChange]

    def apply(self) -> None:
        writer.apply(self.root, *self.changes)

    def patch(self) -> str:
        from loadlint.report import patch

        return patch.render(self.changes)

    def _spelled(self, paths: list[str]) -> str:
        near = (_from_here(self.root, path) for path in paths)
        return shlex.join(f"./{path}" if path[0] in "-:" else path for path in near)

    def gains(self) -> Iterator[str]:
        """Say what the edits change for each agent, before they are written."""
        before, after = self.choice.result.start, self.choice.result.project
        for agent in after.agents if self.changes else ():
            (was, was_later), (now, now_later) = _tokens(before, agent), _tokens(after, agent)
            parts = [
                f"{'gains' if growth > 0 else 'saves'} {count(abs(growth), 'token')} {when}"
                for growth, when in (
                    (now - was, f"at each start ({now:,} in all)"),
                    (now_later - was_later, "after reads"),
                )
                if growth
            ]
            if parts:
                yield f"{agent.title} {' and '.join(parts)}"

    def messages(self, *, applied: bool) -> Iterator[str]:
        changed = {change.path for change in self.changes}
        for fix in self.choice.accepted:
            if changed.isdisjoint(edit.path for edit in fix.edits):
                yield f"done already, but not staged: {fix.title}"
            elif applied:
                yield f"fixed: {fix.title}"
        drafts = (fix for fix in self.choice.refused if not fix.edits)
        yield from dict.fromkeys(n for fix in (*self.choice.accepted, *drafts) for n in fix.notes)
        for fix, reason in self.choice.refused.items():
            if fix.edits:
                yield f"not fixed: {fix.title}: {reason}"
        if self.personal:
            spelled = self._spelled(self.personal)
            yield f"to stop sharing personal files, run: git rm --cached {spelled}"
        added = (path for old_path, path, old, _ in self.changes if not old or path != old_path)
        if ignored := list(filter(self.choice.result.tree.ignores_here, added)):
            yield f"to stage new files that git ignores, run: git add -f {self._spelled(ignored)}"
        if applied and self.changes:
            if not isinstance(self.choice.result.start.tree, DiskSnapshot):
                yield "the findings above stand until you run `git add -A`; then run `lint` again"
            yield "only the work tree was changed; review it, then stage it"
        elif not (self.choice.accepted or self.choice.refused or self.personal):
            yield "nothing has a safe fix"


def prepare(source: Source, report: Report) -> Repair:
    tree = source.tree
    obstacle = partial(writer.obstacle, tree, source.index)
    choice = choose(report, obstacle)
    offers = (finding.problem.fix for finding in report.findings if finding.new)
    personal = sorted({fix.untrack for fix in offers if fix and fix.untrack})
    on_disk = DiskSnapshot(tree.root, tree.eager_paths, tree.is_tracked)
    if not_ignored := [path for path in personal if not on_disk.ignores(path)]:
        edit = ignoring(tree, not_ignored)
        fix = Fix(f"add {and_list(not_ignored)} to {edit.path}", (edit,))
        if reason := obstacle(edit):
            choice.refused[fix] = reason
        elif edit.data and not _adds_no_line(tree.look(edit.path).content.data, edit.data):
            choice = accept(choice, [fix])
    edits = [edit for fix in choice.accepted for edit in fix.edits]
    return Repair(tree.root, choice, personal, writer.changes(tree.root, edits))


def _tokens(project: Project, agent: Agent) -> tuple[int, int]:
    """Count what an agent gets at the root's start-up, and all that it can get later."""
    root, *deeper = project.runs_of(agent)
    segments = segments_of([root, *deeper])
    sent = [d for each in segments for d in each.deliveries if d.spans]
    sent += (rule for each in segments for rule, _ in each.waiting)
    first = {d.file.real for d in root.plan.deliveries if d.arrives_at_startup}
    later = {d.file.real: d.tokens for d in sent if d.file.real not in first}
    return root.startup_tokens, sum(later.values())


def _from_here(root: str, path: str) -> str:
    full = os.path.join(root, path)
    try:
        return os.path.relpath(full).replace(os.sep, "/")
    except ValueError:  # Windows has no relative path from one drive to another
        return full


def _adds_no_line(old: bytes, new: bytes) -> bool:
    """Return True if `new` adds no line. If a deeper .gitignore undoes one, a repeat is no help."""
    return set(new.splitlines()) <= set(old.splitlines())
