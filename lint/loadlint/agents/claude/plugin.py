"""What one Claude Code plugin delivers. The rest of its schema is left to the maker's validator."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from loadlint.agents.claude.skills import read_in_plugin
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, Role
from loadlint.loading.skills.folder import lies_in_a_skill, misnamed, pages_below
from loadlint.loading.skills.skill import PLUGIN_MARK, SKILL_FILE, MisplacedSkill, Package, Skill
from loadlint.snapshot.node import Node
from loadlint.text.paths import below, join, locate, name_of, parent
from loadlint.text.phrases import count
from loadlint.text.settings import Parsed, error_span, is_beyond_limits, read_json, strings

MARK = PLUGIN_MARK
MANIFEST = f"{MARK}/plugin.json"
KINDS: dict[str, Role] = {"commands": "command", "skills": "skill", "agents": "subagent"}
NOT_LOADED = "Claude Code does not load this plugin"


class Entry(NamedTuple):
    """A plugin's entry in a marketplace."""

    file: Node
    table: Mapping[str, Any]
    shares_folder: bool  # its source is the marketplace's own folder


def unreadable(file: Node, effect: str) -> Fault | None:
    parsed = read_json(file.content)
    if file.content.unreadable or is_beyond_limits(file.content):
        return None  # `unchecked-file` reports it
    if parsed.error:
        message = f"{effect}: the file is not valid JSON ({parsed.error})"
        return Fault(
            error_span(file.content, parsed), message, "mend the JSON; it takes no comments"
        )
    if not isinstance(parsed.get("name"), str) or not re.fullmatch(r"\S+", parsed.get("name")):
        return Fault('"name"', f"{effect}: it needs a `name` without spaces", "give it such a name")
    return None


def read_plugin(environment: Environment, folder: str, entry: Entry | None) -> Package:
    manifest = environment.look(join(folder, MANIFEST))
    own = read_json(manifest.content).table if manifest.is_file else {}
    declarations: list[tuple[Node, Mapping[str, Any]]] = []
    declarations += [(manifest, own)] if manifest.is_file else []
    declarations += [(entry.file, entry.table)] if entry else []
    if manifest.is_file and (fault := unreadable(manifest, NOT_LOADED) or _refusal(own)):
        return Package(faults=[(manifest, fault)])
    if (
        entry
        and manifest.is_file
        and entry.table.get("strict") is False
        and KINDS.keys() & entry.table
    ):
        message = f"Claude Code does not load `{entry.table.get('name')}`: it has a plugin.json too"
        fault = Fault(
            f'"{entry.table.get("name")}"', message, 'remove `"strict": false` from its entry'
        )
        return Package(faults=[(entry.file, fault)])
    name = str(own.get("name") or (entry.table.get("name") if entry else name_of(folder)))
    reader = _Reader(environment, folder, name)
    for key, kind in KINDS.items():
        for file, table in declarations:
            reader.add_declared(file, key, table.get(key))
        # An entry's skills replace the folder where it is shared. So do a manifest's other parts.
        is_replaced = entry and entry.shares_folder and reader.has(kind) and key in entry.table
        if key == "skills" and not is_replaced:
            reader.add_default_skills(is_chosen=any(key in table for _, table in declarations))
        elif key in own and key != "skills":
            reader.note_hidden(manifest, key)
        elif key != "skills":
            reader.add(kind, environment.look(join(folder, key)))
    return reader.package(is_off=own.get("defaultEnabled") is False)


def _refusal(manifest: Mapping[str, Any]) -> Fault | None:
    """Return what makes Claude Code refuse a whole plugin."""
    if not isinstance(manifest.get("version", ""), str):
        return Fault('"version"', f"{NOT_LOADED}: its `version` is not a text", "put it in quotes")
    for key in KINDS:
        value = manifest.get(key, [])
        is_table = key == "commands" and isinstance(value, dict)
        for path in [] if is_table else value if isinstance(value, list) else [value]:
            if not isinstance(path, str):
                return Fault(
                    f'"{key}"', f"{NOT_LOADED}: `{key}` holds more than paths", "list only paths"
                )
            if not path.startswith("./") and (path, key) != (".", "skills"):
                message = f"{NOT_LOADED}: a path in `{key}` does not start with ./"
                return Fault(f'"{path}"', message, "start each path with ./")
            if key == "agents" and not path.endswith(".md"):
                message = f"{NOT_LOADED}: `agents` takes files, not a folder"
                return Fault(
                    f'"{path}"', message, "list each file, or remove the key to use agents/"
                )
    return None


class _Reader:
    """Gathers the skills, commands and subagents of one plugin."""

    def __init__(self, environment: Environment, folder: str, name: str) -> None:
        self._environment, self._folder, self._name = environment, folder, name
        self._found: dict[tuple[Role, str], Skill] = {}
        self._faults: list[tuple[Node, Fault]] = []
        self._misplaced: list[MisplacedSkill] = []

    def has(self, kind: Role) -> bool:
        return any(each == kind for each, _ in self._found)

    def add_declared(self, manifest: Node, key: str, value: object) -> None:
        named = {
            Parsed(each).get("source"): name
            for name, each in Parsed(value).table.items()
            if isinstance(Parsed(each).get("source"), str)
        }
        for written in [*strings(value), *named]:
            path = locate(self._folder, written)
            if path is None or (node := self._environment.look(path)).is_out_of_sight:
                continue
            is_usable = node.kind == "folder" if key == "skills" else node.exists
            if is_usable:
                self.add(KINDS[key], node, named.get(written, ""))
            elif not self._environment.tree.ignores(path + "/"):
                why = "a file, not a folder" if node.is_file else "not in the repository"
                message = f"Claude Code gets nothing from this path in `{key}`: it is {why}"
                remedy = (
                    "name the skill's folder" if node.is_file else "correct the path, or remove it"
                )
                self._faults.append((manifest, Fault(f'"{written}"', message, remedy)))

    def add(self, kind: Role, node: Node, name: str = "") -> None:
        """Add one file, or what Claude Code finds in a folder."""
        look, top = self._environment.look, node.path
        if node.is_file:
            self._keep(Skill(node, kind, parent(top), name or name_of(top).removesuffix(".md")))
        elif kind != "skill":
            for file in pages_below(self._environment, top) if node.exists else ():
                inner = below(file.path, top).removesuffix(".md").removesuffix("/SKILL")
                if file.path.endswith(".md"):
                    self._keep(Skill(file, kind, top, inner.replace("/", ":")))
        elif (own := look(join(top, SKILL_FILE))).is_file:
            self._keep(Skill(own, kind, parent(top), name_of(top)), takes_own_name=True)
        else:
            for inner in self._environment.children(top):
                file = look(f"{join(top, inner)}/{SKILL_FILE}")
                self._keep(Skill(file, kind, top, re.sub(r"[^\w-]", "-", inner)))

    def _keep(self, skill: Skill, *, takes_own_name: bool = False) -> None:
        if skill.file.is_file and (skill.kind, skill.file.real) not in self._found:
            read = read_in_plugin(skill, self._name, takes_own_name=takes_own_name)
            self._found[skill.kind, skill.file.real] = read

    def add_default_skills(self, *, is_chosen: bool) -> None:
        """`is_chosen` says that the author lists skills, and so may leave others out on purpose."""
        look, top = self._environment.look, join(self._folder, "skills")
        if look(top).exists:
            self.add("skill", look(top))
        elif not is_chosen and (own := look(join(self._folder, SKILL_FILE))).is_file:
            self._keep(Skill(own, "skill", self._folder, self._name), takes_own_name=True)
        self._misplaced += () if is_chosen else self._astray(top)

    def _astray(self, top: str) -> Iterator[MisplacedSkill]:
        environment = self._environment
        for file in pages_below(environment, top):
            outer = parent(parent(file.path))
            is_deep = top not in (outer, parent(file.path))
            if name_of(file.path) != SKILL_FILE:
                yield from misnamed(environment, file, top, has_skills=True)
            elif is_deep and not lies_in_a_skill(environment, top, outer):
                right = f"{top}/{name_of(parent(file.path))}/{SKILL_FILE}"
                yield MisplacedSkill(file, right, "a plugin's skills/ is not searched that deep")
        # At the root, .claude/skills holds the project's own skills.
        for wrong in [MARK, ".claude"] if self._folder and not self._found else [MARK]:
            for file in pages_below(environment, inner := join(self._folder, f"{wrong}/skills")):
                if name_of(file.path) == SKILL_FILE:
                    why = f"a plugin's skills/ belongs beside {MARK}, not inside {wrong}"
                    yield MisplacedSkill(file, join(top, below(file.path, inner)), why)

    def note_hidden(self, manifest: Node, key: str) -> None:
        pages = pages_below(self._environment, top := join(self._folder, key))
        left = (file for file in pages if (KINDS[key], file.real) not in self._found)
        hidden = [
            file for file in left if re.search(r"(?m)^description:", file.content.text[:5000])
        ]
        if hidden:
            what = hidden[0].path if len(hidden) == 1 else f"{count(len(hidden), 'file')} in {top}/"
            message = f"Claude Code does not list {what}: the key `{key}` replaces that folder"
            remedy = f"add {'it' if len(hidden) == 1 else 'them'} to `{key}`, or remove the key"
            self._faults.append((manifest, Fault(f'"{key}"', message, remedy)))

    def package(self, *, is_off: bool) -> Package:
        commands = {
            s.name: s.file for s in self._found.values() if s.kind == "command" and s.listed
        }
        skills = [
            skill.unlisted("hidden", "a command has the same name", commands[skill.name])
            if skill.kind == "skill" and skill.listed and skill.name in commands
            else skill
            for skill in self._found.values()
        ]
        if is_off:
            skills = [
                each.unlisted("setting", "its plugin sets defaultEnabled to false")
                for each in skills
            ]
        return Package(skills, self._faults, self._misplaced)
