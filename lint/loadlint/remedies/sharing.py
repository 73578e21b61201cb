"""Brings a rule to every agent in use, once, and with the scope that it has.

A scoped rule becomes one file with every agent's keys, and a link in each folder that needs one.
An agent without scopes gets a line in the guide that points there. A rule that always loads moves
into the guide.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.files import File
from loadlint.loading.instructions.scopes import EVERYTHING
from loadlint.losses.copies import are_alike, statements
from loadlint.losses.unmatched_globs import unmatched_globs
from loadlint.losses.unshared import SIGNPOST, UnsharedRule, paths_in, rule_folder_of
from loadlint.project.project import Project
from loadlint.project.readers import declaration, receivers, room_in
from loadlint.remedies.bridges import link_or_import
from loadlint.remedies.guides import survivor
from loadlint.remedies.moved_text import as_section, relinked, require_movable
from loadlint.remedies.remedy import NOT_FIXED, Fix, Mentioned
from loadlint.remedies.scopes import CannotShareError, Reader, Translator
from loadlint.snapshot.node import Edit
from loadlint.text.content import Content, first_bad_byte, line_ending, line_set
from loadlint.text.paths import depth, join, parent, relative, upwards
from loadlint.text.phrases import and_list, count, subject

SIGNPOSTS = "## Rules for some files"
USUAL_GUIDE = "AGENTS.md"


class Sharing:
    """The edits that share some rules of one folder. Rules are added one by one."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project, self._folder = project, folder
        kept = survivor(project, folder)
        self.guide = project.look(kept.real if kept else join(folder, USUAL_GUIDE))
        # A copy of the guide would fall behind, so it gets the same additions.
        alike = (
            f for f in project.guides.get(folder, ()) if are_alike(f.content, self.guide.content)
        )
        self._guides = list({f.real: project.look(f.real) for f in (self.guide, *alike)}.values())
        self._room = min(room_in(project, file) for file in self._guides)
        self._faulty = {each.file.real for each in unmatched_globs(project) if each.variant}
        self._faulty |= {
            f.real for _, f, fault in project.scope_faults() if fault.max_severity != "note"
        }
        self._readers = [agent for agent in project.agents if self._gets_guide(agent)]
        self._edits: dict[str, Edit] = {}
        self._sections: list[str] = []
        self._signposts: list[str] = []
        self._rewrites: set[str] = set()

    @cached_property
    def _naming(self) -> dict[str, str]:
        """Map each path to an instruction file that names it. `--fix` searches all files."""
        texts = self._project.texts
        return {path: f.path for f in texts for path in paths_in(f.content)[1] if path != f.real}

    def _gets_guide(self, agent: Agent) -> bool:
        if self.guide.is_file:
            return any(agent in receivers(self._project, file) for file in self._guides)
        return bool(declaration(agent, self.guide.path) or agent.loader.imports)

    def obstacle(self, rule: UnsharedRule) -> str | None:
        """Say what keeps the rule from being shared, as far as a quick look shows."""
        try:
            self._require(rule)
        except CannotShareError as reason:
            return str(reason)
        return None

    def _require(self, rule: UnsharedRule) -> None:
        is_moved = not rule.globs or self._new_folders(rule)
        if rule.file.real in self._faulty:
            raise CannotShareError("its scope has a fault, which `bad-scope` reports")
        if is_moved:
            require_movable(rule.file)
            for twin in (each.file for each in rule.twins):
                if statements(twin.content).keys() != statements(rule.file.content).keys():
                    raise CannotShareError(f"{twin.path} is another version of it")
        if EVERYTHING.intersection(rule.globs):
            raise CannotShareError(
                "its glob matches every file, so some agents would always load it"
            )
        if not rule.globs:
            self._require_guide(rule.holders, rule.lackers, rule.file.content.size)
            if holder := self._naming.get(rule.file.path):
                raise CannotShareError(f"{holder} mentions it; take that out first")
            for agent in rule.holders:
                if re.search(rf"\b{agent.product.split()[0]}\b", rule.file.content.text):
                    raise CannotShareError(f"it speaks of {agent.product}, and may be for it alone")
        elif not is_moved:
            self._require_guide([], rule.lackers, len(self._signpost(rule, rule.file.real)))
        elif not self._project.tree.makes_links:
            raise CannotShareError("it needs a symbolic link, and none can be made here")
        elif any(glob.startswith("!") for glob in rule.globs):
            raise CannotShareError("the agents differ on what a glob with `!` means")

    def _require_guide(self, holders: Sequence[Agent], lackers: Sequence[Agent], size: int) -> None:
        """The guide must reach all who have the rule today, and some who lack it."""
        guide = self.guide
        outcomes = (e for e in self._project.outcomes.at(guide) if e.agent not in self._readers)
        deaf = [
            *(agent for agent in holders if agent not in self._readers),
            *(e.agent for e in outcomes),
        ]
        if deaf or not any(agent in self._readers for agent in lackers):
            raise CannotShareError(f"{subject(deaf or lackers, 'does', 'do')} not get {guide.path}")
        if size > self._room:
            raise CannotShareError(f"{guide.path} has no room left within the agents' limits")
        for file in self._guides:
            is_plain = not file.content.unreadable and first_bad_byte(file.content) is None
            if not is_plain or self._project.generators.source_of(file.path):
                raise CannotShareError(f"{file.path} is generated, or is not plain text")

    def _new_folders(self, rule: UnsharedRule) -> list[File]:
        """Return the folders of rules that need the rule. One may serve several agents."""
        found: list[File] = []
        for agent in rule.lackers:
            is_served = any(declaration(agent, self._path_in(each, rule)) for each in found)
            if not is_served and (folder := rule_folder_of(self._project, agent)):
                found.append(folder)
        return found

    def _path_in(self, declared: File, rule: UnsharedRule) -> str:
        top, _, ending = declared.pattern.partition("/*")
        name = rule.name if ending.startswith("*") else rule.name.replace("/", "-")
        return join(self._folder, f"{top}/{name}{ending.lstrip('*')}")

    def add(self, rule: UnsharedRule, translator: Translator, mentioned: dict[str, str]) -> None:
        """Add the rule's edits, or raise `CannotShareError` and add none."""
        self._require(rule)
        versions = {rule.file.real, *(twin.file.real for twin in rule.twins)}
        paths = (
            [f.path for f in self._project.candidates if f.real in versions]
            if rule.twins or rule.file.link or not rule.globs
            else [rule.file.path]
        )
        if not rule.globs:
            self._move(rule, [*dict.fromkeys([*paths, rule.file.real])], mentioned)
        elif self._new_folders(rule):
            self._link(rule, paths, translator)
        else:
            self._point_to(rule, rule.file.real)
            return
        for file in (rule.file, *(twin.file for twin in rule.twins)):
            # Front matter, heading levels and link targets change. No other line may.
            said = {
                line for line in statements(file.content) if "](" not in line and "]:" not in line
            }
            self._rewrites |= line_set(file.content) - said

    def _move(self, rule: UnsharedRule, paths: list[str], mentioned: dict[str, str]) -> None:
        for path in filter(mentioned.__contains__, paths):
            raise CannotShareError(f"{mentioned[path]} mentions {path}, and would then be wrong")
        self._sections.append(
            as_section(relinked(self._project, rule.file, self.guide.path), rule.name)
        )
        self._room -= len(self._sections[-1].encode()) * 11 // 10  # line endings may grow
        self._edits |= {path: Edit(path) for path in paths}

    def _link(self, rule: UnsharedRule, paths: list[str], translator: Translator) -> None:
        project, source = self._project, rule.declared.scope
        assert source
        new = [self._path_in(declared, rule) for declared in self._new_folders(rule)]
        for path in new:
            if path in self._edits or project.look(path).kind != "missing":
                raise CannotShareError(f"{path} is in the way")
            if project.tree.ignores(path) or project.look(parent(path)).real != parent(path):
                raise CannotShareError(f"{parent(path)}/ is git-ignored, or lies behind a link")
        readers = [reader for path in (*paths, *new) for reader in self._readers_of(path)]
        home = next((p for p in (*paths, *new) if _wants_real_file(p)), rule.file.real)
        content = relinked(project, rule.file, home)
        if content is not rule.file.content and len({depth(p) for p in (*paths, *new)}) > 1:
            raise CannotShareError("its links would not work from every agent's folder")
        wanted = translator.files(source, rule.folder, content)
        for file, folder, declared in rule.twins:
            if (
                not declared.scope
                or translator.files(declared.scope, folder, file.content) != wanted
            ):
                raise CannotShareError(f"{file.path} has the same text with another scope")
        content = translator.shared(content, source, rule.folder, readers)
        self._edits[home] = Edit(home, content.data)
        for path in dict.fromkeys([*paths, *new, rule.file.real]):
            if path != home:
                self._edits[path] = Edit(path, link=relative(home, parent(path)))
        others = rule._replace(
            lackers=[a for a in rule.lackers if not rule_folder_of(self._project, a)]
        )
        if others.lackers and not self.obstacle(others):
            self._point_to(rule, home)

    def _readers_of(self, path: str) -> list[Reader]:
        found = ((agent, declaration(agent, path)) for agent in self._project.agents)
        return [(agent, file) for agent, file in found if file and file.scope and file.scope.write]

    def _signpost(self, rule: UnsharedRule, path: str) -> str:
        scope, top = rule.declared.scope, "" if not self._folder else f"{self._folder}/"
        globs = (glob if scope and scope.from_root else top + glob for glob in rule.globs)
        return SIGNPOST.format(globs=", ".join(f"`{glob}`" for glob in globs), path=path) + "\n"

    def _point_to(self, rule: UnsharedRule, path: str) -> None:
        self._signposts.append(self._signpost(rule, path))
        self._room -= len(self._signposts[-1].encode()) + 1

    def fix(self, title: str, notes: Sequence[str]) -> Fix:
        additions = self._guides if self._sections or self._signposts else []
        edits = (
            *self._edits.values(),
            *(Edit(f.path, self._extended(f.content)) for f in additions),
        )
        edits += tuple(self._bridges()) if additions and not self.guide.is_file else ()
        merges = [*self._edits, *(file.path for file in additions if file.path != self.guide.path)]
        return Fix(
            title,
            edits,
            rewrites=frozenset(self._rewrites),
            merges=tuple(merges),
            notes=tuple(notes),
        )

    def _bridges(self) -> Iterator[Edit]:
        """Lead to a new guide the agents that would pass it over for a name of their own."""
        project, guide = self._project, self.guide
        for agent in project.agents:
            name = agent.main.pattern
            has_own = any(project.look(join(up, name)).is_file for up in upwards(self._folder))
            can_bridge = "/" not in name and name != USUAL_GUIDE and agent.loader.imports
            if can_bridge and (has_own or not declaration(agent, guide.path)):
                yield link_or_import(project, join(self._folder, name), guide, link=True)[1]

    def _extended(self, guide: Content) -> bytes:
        text = guide.text.replace("\r\n", "\n")
        head, heading, rest = text.rpartition(f"\n{SIGNPOSTS}\n")
        if not heading or "\n#" in rest:  # our list stays the last section
            head, heading, rest = text, f"\n{SIGNPOSTS}\n", "\n"
        parts = [head.rstrip("\n") + "\n" if head else "", *self._sections]
        text = "\n".join(filter(None, parts))
        if self._signposts or rest.strip():
            text += (
                heading + (rest if rest.endswith("\n") else rest + "\n") + "".join(self._signposts)
            )
        return text.lstrip("\n" if not head else "").replace("\n", line_ending(guide.text)).encode()


def _wants_real_file(path: str) -> bool:
    found = (declaration(agent, path) for agent in all_agents())
    return any(declared and declared.wants_real_file for declared in found)


def share(project: Project, rules: Sequence[UnsharedRule]) -> Fix:
    """Return a fix that is worked out only on demand, since its proof reads the whole tree."""
    top = parent(rules[0].file.path)
    return Fix(
        f"share {count(len(rules), 'rule')} in {top}/", draft=partial(_draft, project, rules)
    )


def _draft(project: Project, rules: Sequence[UnsharedRule], mentioned: Mentioned) -> Fix:
    sharing, translator = Sharing(project, rules[0].folder), Translator(project)
    leaving = {f.path for r in rules if not r.globs for f in (r.file, *(t.file for t in r.twins))}
    holders = mentioned(leaving)
    shared, notes = [], []
    # A signpost is short, so the scoped rules get their room in the guide first.
    for rule in sorted(rules, key=lambda each: not each.globs):
        try:
            sharing.add(rule, translator, holders)
            shared.append(rule)
        except CannotShareError as reason:
            notes.append(f"{NOT_FIXED}share {rule.file.path}: {reason}")
    fix = sharing.fix(f"share {and_list(rule.file.path for rule in shared or rules)}", notes)
    if moved := [rule.file.path for rule in shared if not rule.globs]:
        note = f"{sharing.guide.path} takes the text of {and_list(moved)}, which it replaces"
        return fix._replace(notes=(note, *fix.notes))
    return fix
