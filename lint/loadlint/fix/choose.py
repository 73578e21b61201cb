"""Choose the fixes that are safe, by running the models and the rules on their result."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from loadlint.checker.finding import Report
from loadlint.fix.guards import paths_of
from loadlint.fix.preview import Harm, Preview, harms_of_fixes, is_invisible
from loadlint.remedies.remedy import Fix
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Edit
from loadlint.text.content import line_ending
from loadlint.text.paths import locate, parent

GITIGNORE = ".gitignore"
MOST_FAILED_TRIALS = 10  # each costs as much as a check
Obstacle = Callable[[Edit], str | None]


class ChosenFixes(NamedTuple):
    """The accepted fixes, the refused ones with the reasons, and the project after the accepted."""

    accepted: list[Fix]  # in the order to apply them
    refused: dict[Fix, str]
    result: Preview
    failed_trials: int = 0


def choose(report: Report, obstacle: Obstacle) -> ChosenFixes:
    """Choose the safe fixes. Repeat until none is added, since one fix may enable another."""
    choice = ChosenFixes([], {}, Preview(report.project, report.rules))
    if report.raw_findings is not None:
        choice.result.raw_findings = report.raw_findings
    asked = {fix.key for finding in report.findings if finding.new and (fix := finding.problem.fix)}
    handled = {fix.key for fix in _offers(choice.result)} - asked
    while True:
        state, done = choice.result, len(choice.accepted)
        choice.refused.clear()
        offered: dict[Fix, Fix] = {}
        taken: set[str] = set()  # one fix for each path; the others wait for the next round
        offers = [o for o in _offers(state) if (o.edits or o.draft) and o.key not in handled]
        fixes = list(map(state.guards.completed, offers))
        for offer, fix, objection in zip(
            offers, fixes, state.guards.objections(fixes), strict=True
        ):
            obstacles = filter(None, map(obstacle, fix.edits))
            if reason := objection or next(obstacles, None):
                choice.refused[fix] = reason
            elif taken.isdisjoint(paths_of(fix)):
                taken.update(paths_of(fix))
                offered[fix] = offer
        # Fixes of invisible characters are tried apart, since they must bring an agent no new text.
        invisible = {fix for fix in offered if all(is_invisible(state, e) for e in fix.edits)}
        choice = accept(choice, [fix for fix in offered if fix in invisible])
        choice = accept(choice, [fix for fix in offered if fix not in invisible])
        if len(choice.accepted) == done:
            return choice
        handled.update(offered[fix].key for fix in choice.accepted[done:])


def _offers(state: Preview) -> list[Fix]:
    return list({fix.key: fix for f in state.findings if (fix := f.problem.fix)}.values())


def accept(choice: ChosenFixes, fixes: list[Fix]) -> ChosenFixes:
    """Try the fixes together, and refuse those that do harm. Bisect if the culprit is unclear."""
    pending, refused = [fixes] if fixes else [], choice.refused
    suspect_folders: set[str] = set()
    while pending:
        fixes = pending.pop()
        edits = [edit for fix in fixes for edit in fix.edits]
        rewrites = {line for fix in fixes for line in fix.rewrites}
        preview = choice.result.then(edits)
        harms = list(harms_of_fixes(choice.result, preview, edits, rewrites))
        if not harms:
            choice = choice._replace(accepted=choice.accepted + fixes, result=preview)
            continue
        choice = choice._replace(failed_trials=choice.failed_trials + 1)
        if choice.failed_trials > MOST_FAILED_TRIALS and len(fixes) > 1:
            refused |= dict.fromkeys(fixes, f"with the other fixes, {harms[0].words}")
        elif blamed := _blame(fixes, harms):
            # A harm that comes back in one folder is that of a sum, such as too many skills.
            again = {
                _folder(fix): why for fix, why in blamed.items() if _folder(fix) in suspect_folders
            }
            suspect_folders.update(map(_folder, blamed))
            refused |= {
                f: f"with the others in its folder, {again[_folder(f)]}"
                for f in fixes
                if _folder(f) in again
            }
            refused |= blamed
            pending += filter(None, [[fix for fix in fixes if fix not in refused]])
        else:
            pending += [fixes[len(fixes) // 2 :], fixes[: len(fixes) // 2]]
    return choice


def _blame(fixes: list[Fix], harms: list[Harm]) -> dict[Fix, str]:
    by_path = {path: fix for fix in fixes for path in paths_of(fix)}
    by_folder = {parent(path): fix for path, fix in by_path.items()}
    links = ((edit, fix) for fix in fixes for edit in fix.edits if edit.link)
    by_folder |= {locate(parent(edit.path), edit.link or "") or "/": fix for edit, fix in links}
    blamed: dict[Fix, str] = {}
    for words, paths in harms:
        near = [*map(by_path.get, paths), *(by_folder.get(parent(path)) for path in paths)]
        if fix := next(filter(None, near), fixes[0] if len(fixes) == 1 else None):
            blamed.setdefault(fix, words)
    return blamed


def _folder(fix: Fix) -> str:
    return parent(fix.edits[0].path)


def ignoring(tree: Snapshot, paths: Sequence[str]) -> Edit:
    """Return the root's .gitignore with a line for each path, and for that path alone."""
    old = tree.look(GITIGNORE).content.data
    ending = line_ending(tree.look(GITIGNORE).content.text).encode()
    patterns = (re.sub(r"[][*?\\]", r"\\\g<0>", path).replace("\n", "?") for path in paths)
    lines = (f"/{pattern}".encode(errors="surrogateescape") + ending for pattern in patterns)
    finished = old + ending if old and not old.endswith(b"\n") else old
    return Edit(GITIGNORE, finished + b"".join(lines))
