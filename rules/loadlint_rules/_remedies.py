"""The ways to give agents one text under two names, in words and as edits."""

import re
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.losses.shadowed import only_points_to, prose_lines
from loadlint.project.project import Project
from loadlint.project.readers import counterpart, declaration, has_room, known_readers, outcomes_for
from loadlint.rule import Fix
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.paths import locate, name_of, parent, relative, upwards
from loadlint.text.phrases import count
from loadlint.text.tokens import tokens_in
from loadlint_rules._references import mentions

FIX = "run `lint --fix` to"
WITH_LINKS = "clone again with `git clone -c core.symlinks=true`"
MANY_TOKENS = 5_000  # an import that adds more says so
COMPARED = 100_000  # characters; the start of a longer file shows its wording well enough


class Remedy(NamedTuple):
    help: str
    for_many: str  # the same without its paths, for an entry that folds several findings
    fix: Fix | None = None


def _owners(path: str) -> list[Agent]:
    return [agent for agent in known_readers(path) if path.endswith(agent.main.pattern)]


def _owner_imports(path: str) -> bool:
    return bool(_owners(path)) and all(agent.loader.imports for agent in _owners(path))


def can_import(project: Project, path: str, source: Node) -> bool:
    """Would `@source` in a file at `path` bring each agent in use the text, and only once?"""
    if not _owner_imports(path) or " " in source.path:
        return False
    for agent in project.agents:
        declared = declaration(agent, path)
        if not declared or project.is_assumed(agent) or agent in _owners(path):
            continue
        expands = bool(agent.loader.imports and declared.imports)
        if expands and project.outcomes.is_loaded_by(agent, source):
            return False
        if not (expands or agent.opens_mentions or declaration(agent, source.path)):
            return False
    return True


def import_line(path: str, source: Node) -> str:
    written = relative(source.path, parent(path))
    # Not every agent takes `@.name` for a path.
    return f"@./{written}" if written[0] == "." and written[:3] != "../" else f"@{written}"


def imports(host: Node, source: Node) -> bool:
    return f"@{relative(source.path, parent(host.path))}" in host.content.text.replace("@./", "@")


def _line_ending(file: Node) -> str:
    return "\r\n" if "\r\n" in file.content.text else "\n"


def link_or_import(project: Project, path: str, source: Node, *, link: bool) -> tuple[str, Edit]:
    """Return a file that brings in `source`: in words, and as an edit. `link` is a preference."""
    if project.tree.makes_links:
        link = link or not can_import(project, path, source)
    else:
        link = not _owner_imports(path)
    if link:
        target = relative(source.path, parent(path))
        return f"a link to {target}", Edit(path, link=target)
    line = import_line(path, source)
    return f"a file with the line {line}", Edit(path, (line + _line_ending(source)).encode())


def add_link_or_import(project: Project, path: str, source: Node, *, link: bool) -> Remedy:
    words, edit = link_or_import(project, path, source, link=link)
    # Behind a link, the source's imports would reach an agent that has none as plain text.
    is_plain = not mentions(source.content) or _owner_imports(path)
    if edit.link and _gains_imports(project, path, source):
        action = f"write {path}, with a line that says to read {source.path}"
        return Remedy(action, action)
    if edit.link and not (project.tree.makes_links and is_plain):
        action = (
            f"move the prose from {source.path} into a new {path}, and import that in its place"
        )
        return Remedy(action, action)
    return Remedy(
        f"{FIX} add {path}, {words}",
        f"{FIX} add a {name_of(path)} beside each",
        Fix(f"add {path}", (edit,)),
    )


def _gains_imports(project: Project, path: str, source: Node) -> bool:
    """Behind a link in another folder, words that import nothing today may bring in files."""
    if parent(path) == parent(source.path) or not _owner_imports(path):
        return False
    targets = (locate(parent(path), written) for written, _ in mentions(source.content))
    return any(project.look(target).is_file for target in targets if target)


def import_into(project: Project, host: Node, source: Node) -> Remedy | None:
    """Make a file with text of its own an addition to `source`, unless text would come twice."""
    if not can_import(project, host.path, source) or _repeats_much_of(host, source):
        return None
    line = import_line(host.path, source)
    if host.link:  # its target is a page that has other readers
        lines = f"{line} and {import_line(host.path, project.look(host.real))}"
        action = f"replace the link {host.path} with a file of two lines, {lines}"
        return Remedy(action, action)
    edit = Edit(host.path, _with_line_on_top(host, line).encode())
    fix = Fix(f"import {source.path} in {host.path}", (edit,))
    action = f"{FIX} add the line {line} to {host.path}"
    if (added := tokens_in(source.content.size)) > MANY_TOKENS:
        action += f" ({count(added, 'token')} more at each start: first move reference text"
        action += " out with `lint split --section`)"
    if _retells(host, source):
        action += f"; then delete the lines there that say what {source.path} says"
    return Remedy(action, f"{FIX} add the line {line} to each {name_of(host.path)}", fix)


def _repeats_much_of(host: Node, source: Node) -> bool:
    ours, theirs = ({line for _, line in prose_lines(each.content)} for each in (host, source))
    return 5 * sum(map(len, ours & theirs)) > sum(map(len, theirs))


def _retells(host: Node, source: Node) -> bool:
    """Is a tenth of the source's wording in the host too, though few whole lines are?"""
    ours, theirs = _word_triples(host), _word_triples(source)
    return 10 * len(ours & theirs) > max(len(theirs), 100)


def _word_triples(file: Node) -> set[tuple[str, str, str]]:
    words = re.findall(r"\w+", file.content.text[:COMPARED].lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def _with_line_on_top(file: Node, line: str) -> str:
    """The front matter and the title stay first."""
    text, ending = file.content.text, _line_ending(file)
    start = markdown.body_start(file.content)
    if text.startswith("# ", start):
        start = text.find("\n", start) + 1 or len(text)
    before, after = text[:start], text[start:]
    if before.strip("\ufeff"):
        before += ending if before.endswith("\n") else 2 * ending
    gap = ending if after and not after.startswith(ending) else ""
    return before + line + ending + gap + after


def merge(project: Project, spare: Node, source: Node, what: str = "") -> Remedy:
    """Leave one text, in `source`. The other name stays only if some agent needs it."""
    words, _ = link_or_import(project, spare.path, source, link=True)
    is_needed = _is_needed(project, spare, source)

    def last(name: str) -> str:
        return f"replace {name} with {words}" if is_needed else f"delete {name}"

    spare_name, source_name = name_of(spare.path), name_of(source.path)
    if only_points_to(spare.content, source):
        return Remedy(last(spare.path), last(f"each {spare_name}"))
    ours, theirs = ({line for _, line in prose_lines(each.content)} for each in (spare, source))
    growth = sum(len(line.encode()) + 1 for line in ours - theirs)
    after = "" if not growth or has_room(project, source, growth) else "; then run `lint split`"
    is_copy = bool(what)
    if imports(spare, source):
        what = "the other lines"
    elif not what:
        overlaps = source_name in spare.content.text or _retells(spare, source)
        what = "the lines worth keeping" if overlaps else "the text"
    # Text that was written for one agent must not become an order to all.
    own = [
        a.title for a in known_readers(spare.path) if (f := declaration(a, spare.path)) and f.own
    ]
    place = f" under a heading for {own[0]}" if own and not is_copy else ""
    move = "copy" if spare.link else "move"  # a link's target has readers of its own
    return Remedy(
        f"{move} {what} from {spare.path} into {source.path}{place}, and {last(spare.path)}{after}",
        f"in each folder, {move} {what} from {spare_name} into {source_name}{place}, and "
        f"{last(spare_name)}{after}",
    )


def can_merge(project: Project, spare: Node, source: Node) -> bool:
    """Do both instruct one whole folder? Otherwise a merge would widen some text's scope."""
    are_whole = project.role_of(spare) == project.role_of(source) == "instructions"
    return are_whole and counterpart(project, spare, source) == source


def _is_needed(project: Project, spare: Node, source: Node) -> bool:
    """Does a link or an import lead to the file, or does some agent prefer or need its name?"""
    met = outcomes_for(project, spare)
    return any(each.delivery.importer or each.delivery.file != spare for each in met) or any(
        agent in _owners(spare.path) or not declaration(agent, source.path)
        for agent in known_readers(spare.path)
    )


def replace_with_link(pointer: Node, target: Node) -> Remedy:
    action = f"replace {pointer.path} with a link to {relative(target.path, parent(pointer.path))}"
    return Remedy(action, action)


def then_bridge(project: Project, path: str) -> str:
    """Return what must follow a move to `path`, where another agent's file would switch it off."""
    for agent in project.agents:
        name = agent.main.pattern
        if agent.loader.imports and name != name_of(path) and declaration(agent, path):
            mains = (project.look(f"{up}/{name}".lstrip("/")) for up in upwards(parent(path)))
            if "/" not in name and any(file.is_file for file in mains):
                return f"; then {FIX} bring it to {agent.title}"
    return ""


def merge_copy(project: Project, copy: Node, source: Node) -> Remedy:
    """Each agent has its own keys for a rule's scope, and one file can hold them all."""
    keys = " and the front matter keys" if markdown.front_matter(copy.content) else ""
    return merge(project, copy, source, f"the lines worth keeping{keys}")


def untrack(file: Node, shared: str) -> str:
    command = f"git rm --cached {shell_word(file.path)}"
    return f"move what the team needs into {shared}, then run `{command}` and git-ignore the file"


def shell_word(path: str) -> str:
    import shlex

    return shlex.quote(f"./{path}" if path.startswith("-") else path)
