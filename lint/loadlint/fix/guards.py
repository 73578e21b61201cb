"""Decide which files a fix may touch, and which links must change with it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

from loadlint.agents import all_agents
from loadlint.fix.links import Mentions, symbolic_links
from loadlint.fix.scripted import Scripts
from loadlint.losses.skills import find_misplaced_skills, skill_links
from loadlint.project.project import Project
from loadlint.project.skills import places, skills_at
from loadlint.remedies.remedy import NOT_FIXED, Fix
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import MARKDOWN_ENDINGS, name_of, parent, relative
from loadlint.text.phrases import and_list

_scripts = lru_cache(1)(Scripts)  # one search serves every round of fixes


class Guards:
    """The checks that every fix must pass, whichever rule offers it."""

    def __init__(self, start: Project, project: Project) -> None:
        """`project` is `start` with the edits that have been accepted so far."""
        self._start, self._project, self._tree = start, project, project.tree

    @cached_property
    def _covered(self) -> set[str]:
        inventory = self._project.inventory
        found = [each for agent in all_agents() for each in inventory.files(agent)]
        found += (m.candidate for agent in all_agents() for m in inventory.misplaced_files(agent))
        named = [each.file for each in found if inventory.counts(each)]
        named += inventory.broken_folders(all_agents())
        for agent in self._project.agents:
            for place in places(self._project, agent):
                named += [place.top, *(s.file for s in skills_at(self._project, agent, place))]
        for agent in all_agents():
            named += (misplaced.file for misplaced in find_misplaced_skills(self._project, agent))
            named += skill_links(self._project, agent)
        named = [file for file in named if not inventory.skips(file.path)]
        # A link or an import may lead to source code or data, where each character matters.
        behind = {
            file.real
            for file in (*named, *self._project.texts, *self._project.split_pages)
            if _is_page(file.real)
        }
        return {file.path for file in named} | {p for p in behind if not inventory.skips(p)}

    @cached_property
    def _links_to(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for link, target in symbolic_links(self._tree):
            found[target].append(link)
        return found

    def covers(self, path: str) -> bool:
        return path in self._covered

    def completed(self, fix: Fix) -> Fix:
        """Return the fix with edits that point the symbolic links at each file that it renames."""
        fix = fix.draft(self._mentioned) if fix.draft else fix
        following = [
            Edit(link.path, link=relative(edit.path, parent(link.path)))
            for edit in fix.edits
            if edit.moved_from
            for link in self._links_to.get(edit.moved_from, ())
            if self.covers(link.path) and link.path not in paths_of(fix)
        ]
        if not following:
            return fix
        title = f"{fix.title}, and relink {and_list(edit.path for edit in following)}"
        return fix._replace(title=title, edits=(*fix.edits, *following))

    def _mentioned(self, paths: set[str]) -> dict[str, str]:
        mentions, found = Mentions(self._start.tree, self._tree, paths), {}
        for path in paths:
            links = (link.path for link in self._links_to.get(path, ()) if link.path not in paths)
            if holder := next(chain(_relying_on(path, mentions), links), None):
                found[path] = holder
        return found

    def objections(self, fixes: Sequence[Fix]) -> list[str | None]:
        """Say, for each fix, why it must not be made."""
        leaving = {path for fix in fixes for path in _leaving(fix)}
        mentions = Mentions(self._start.tree, self._tree, leaving)
        return [
            self._objection(fix) or self._broken_by(fix, mentions) or self._managed(fix)
            for fix in fixes
        ]

    def _objection(self, fix: Fix) -> str | None:
        if not fix.edits:
            return "; ".join(note.removeprefix(NOT_FIXED) for note in fix.notes[:5])
        for edit in fix.edits:
            source = edit.moved_from or edit.path
            if self._tree.entry(source) and not self.covers(source):
                return f"{source} is not an instruction file that the check covers"
            if edit.moved_from and self._tree.entry(edit.path):
                return f"another fix writes {edit.path}"
        return None

    def _managed(self, fix: Fix) -> str | None:
        return _scripts(self._start.tree).objection(fix.merges) if fix.merges else None

    def _broken_by(self, fix: Fix, mentions: Mentions) -> str | None:
        own = set(paths_of(fix))
        for path in _leaving(fix):
            if links := [x.path for x in self._links_to.get(path, ()) if x.path not in own]:
                return f"it would break the link in {links[0]}"
            if holder := next(
                (each for each in _relying_on(path, mentions) if each not in own), None
            ):
                return f"{holder} mentions {path}, and would then be wrong"
        return None


def _relying_on(path: str, mentions: Mentions) -> list[str]:
    """Return the files that mention a path. A line in .gitignore does no harm once it is gone."""
    return [each for each in mentions.of[path] if name_of(each) != ".gitignore"]


def _leaving(fix: Fix) -> set[str]:
    """Return the paths at which a fix leaves nothing."""
    filled = {
        edit.path for edit in fix.edits if edit.moved_from or edit.link or edit.data is not None
    }
    return set(paths_of(fix)) - filled


def paths_of(fix: Fix) -> list[str]:
    return [path for edit in fix.edits for path in (edit.path, edit.moved_from) if path]


def _is_page(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_ENDINGS)
