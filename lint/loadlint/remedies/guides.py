"""Remedies for a folder that has several instruction files.

One file of the folder survives with the text. What becomes of each other file depends on that file
alone, and not on the rule that asks. So all the helps of a report can be followed together.
"""

from functools import partial, reduce
from itertools import permutations

from loadlint.losses.copies import are_alike, statements
from loadlint.losses.retold import retells
from loadlint.losses.shadowed import only_points_to, prose_lines
from loadlint.project.mentions import imported_files
from loadlint.project.project import Project
from loadlint.project.readers import (
    by_most_readers,
    compete,
    counterpart,
    declaration,
    has_role,
    instructed_folder,
    known_readers,
    outcomes_for,
    receivers,
    room_in,
)
from loadlint.remedies import bridges
from loadlint.remedies.joining import joined, taken_out
from loadlint.remedies.remedy import NOT_FIXED, Fix, Mentioned, Remedy
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.content import line_set
from loadlint.text.paths import below, join, name_of, parent, upwards
from loadlint.text.phrases import and_list, quote

SPLIT = "; then run `lint split`"


def survivor(project: Project, folder: str) -> Node | None:
    """Return the file that keeps a folder's text: the most widely read one that has any."""
    guides = sorted(project.guides.get(folder, ()), key=by_most_readers)
    with_text = (file for file in guides if not any(_leads_to(file, other) for other in guides))
    return min(with_text, key=_only_imports, default=None)


def _guides_beside(project: Project, file: Node) -> list[Node]:
    """Return the guides of the folder that `file` instructs, which may include `file`."""
    return project.guides.get(instructed_folder(file.path), [])


def _leads_to(file: Node, other: Node) -> bool:
    """Return True if `file` is only a link, an import or a pointer to `other`."""
    if file.real == other.real:
        return file.real == other.path != file.path
    is_stub = other.content.size > file.content.size or not only_points_to(other.content, file)
    return is_stub and only_points_to(file.content, other)


def _only_imports(file: Node) -> bool:
    return all(line.startswith("@") for _, line in prose_lines(file.content))


def unite(project: Project, *files: Node) -> Remedy:
    """Return a remedy that gives the same text to all readers of these files of one folder."""
    kept = survivor(project, instructed_folder(files[0].path)) or files[-1]
    others = [file for file in files if file.real != kept.real] or [files[0]]
    remedies = {file: _bridge_or_merge(project, file, kept) for file in others}
    moves_text = not all(bridges.is_mere_pointer(file, kept) for file in others)
    if moves_text and any(not each.fix for each in remedies.values()):
        # A copy may be no fault today, but it would fall behind once the text has moved.
        # And the text that a pointer leads to must come along when the pointer goes.
        for copy in _guides_beside(project, kept):
            is_copy = any(are_alike(copy.content, each.content) for each in (kept, *others))
            is_needed = (is_copy and receivers(project, copy)) or any(
                _leads_to(each, copy) for each in others
            )
            if is_needed and not copy.link and copy.real != kept.real:
                remedies.setdefault(copy, merge_copy(project, copy, kept))
    remedy = reduce(Remedy.then, remedies.values())
    if remedy.fix or SPLIT in remedy.action or not (fix := _joining(project, kept, [*remedies])):
        return remedy
    return remedy._replace(fix=fix)


def _joining(project: Project, kept: Node, spares: list[Node]) -> Fix | None:
    """Return the edits for copies and pointers, if none of them needs a person's judgement."""
    content, edits = kept.content, []
    rewrites: set[str] = set()
    for spare in spares:
        if spare.link or spare.real == kept.real or project.generators.source_of(spare.path):
            return None
        if bridges.is_mere_pointer(spare, kept):
            rewrites |= line_set(spare.content)
        elif markdown.front_matter(spare.content):
            return None
        elif are_alike(spare.content, kept.content) and (both := joined(content, spare.content)):
            content = both
            rewrites |= line_set(spare.content) - statements(spare.content).keys()
        else:
            return None
        _, bridge = _bridge_for(project, spare, kept)
        edits.append(bridge if _is_needed(project, spare, kept) else Edit(spare.path))
    title = f"make {kept.path} the one source for {and_list(file.path for file in spares)}"
    if content.data != kept.content.data:
        title = f"join {and_list(file.path for file in spares)} into {kept.path}"
        edits.append(Edit(kept.real, content.data))
    fix = Fix(
        title, tuple(edits), rewrites=frozenset(rewrites), merges=tuple(f.path for f in spares)
    )
    copies = [file for file in spares if are_alike(file.content, kept.content)]
    return fix._replace(draft=partial(_unless_removed, project, fix, [kept, *copies]))


def join_rules(project: Project, copy: Node, kept: Node) -> Remedy | None:
    """Give two rules the lines of both. Each keeps its own front matter, and so its scope."""
    is_generated = any(project.generators.source_of(each.real) for each in (copy, kept))
    ours, theirs = joined(kept.content, copy.content), joined(copy.content, kept.content)
    if is_generated or not ours or not theirs:
        return None
    pairs = ((kept, ours), (copy, theirs))
    edits = tuple(Edit(file.real, new.data) for file, new in pairs if new.data != file.content.data)
    fix = Fix(f"join {copy.path} and {kept.path}", edits, merges=(copy.path, kept.path))
    fix = fix._replace(draft=partial(_unless_removed, project, fix, [kept, copy]))
    return Remedy(
        f"give {copy.path} and {kept.path} the lines of both",
        "give each pair the lines of both",
        fix,
    )


def _unless_removed(project: Project, fix: Fix, copies: list[Node], _: Mentioned) -> Fix:
    """A line that one copy lacks may be new in the other, or removed here. Git tells which."""
    for one, other in permutations(copies, 2):
        if line := taken_out(project.tree.history(), one, other):
            why = f"{other.path} no longer has {quote(line)}; decide if {one.path} keeps it"
            return Fix(fix.title, notes=(f"{NOT_FIXED}{fix.title}: {why}",))
    return fix


def _bridge_for(project: Project, spare: Node, kept: Node) -> tuple[str, Edit]:
    """Prefer an import for a pointer, since that also works without symbolic links."""
    is_pointer = bridges.is_mere_pointer(spare, kept) and not bridges.imports(spare, kept)
    readers = (agent for agent in project.agents if declaration(agent, spare.path))
    imports = is_pointer and all(agent.loader.imports or agent.opens_mentions for agent in readers)
    return bridges.link_or_import(project, spare.path, kept, link=not imports)


def rivals(project: Project, path: str) -> list[Node]:
    """Return the files, other than the survivor, that an agent might take in place of `path`."""
    kept = survivor(project, folder := instructed_folder(path))
    others = (file for file in project.guides.get(folder, ()) if kept and file.real != kept.real)
    choosy = [agent for agent in project.agents if not agent.loader.imports]
    return [file for file in others if compete(choosy, path, file.path)]


def unhide(project: Project, file: Node, winner: Node) -> Remedy:
    """Bring the text of `file` to the agents that take `winner` in its place."""
    # A rule has a scope, which a merge would either lose or force on the other text.
    if has_role(file.path, "rule") or not has_role(winner.path, "instructions"):
        action = f"say in {winner.path} when to read"
        return Remedy(f"{action} {file.path}", f"{action} each, by its path")
    # The two may be in different folders. The name that more agents read should be in both.
    if len(known_readers(winner.path)) < len(known_readers(file.path)):
        return _retire(project, winner, counterpart(project, winner, file))
    if not (beside := counterpart(project, file, winner)).is_file:
        source = survivor(project, instructed_folder(file.path)) or file
        remedy = bridges.add_bridge(project, beside.path, source, link=True)._replace(fix=None)
        others = rivals(project, beside.path)
        return remedy.then(unite(project, *others)) if others else remedy
    return unite(project, file, beside)


def _retire(project: Project, winner: Node, beside: Node) -> Remedy:
    """Remove a name that few agents read, so that the widely read one wins."""
    folder = instructed_folder(winner.path)
    if survivor(project, folder) == winner:
        usual = join(folder, known_readers(winner.path)[0].main.pattern)
        return Remedy(f"rename {winner.path} to {usual if usual != winner.path else beside.path}")
    files = [winner, beside] if beside.is_file else [winner]
    return with_those_above(project, winner, unite(project, *files))


def with_those_above(project: Project, file: Node, remedy: Remedy) -> Remedy:
    """Extend a remedy to the files of this name above, which may win once `file` is gone."""
    folder = instructed_folder(file.path)
    for up in upwards(folder)[1:] if not bridges.owners(file.path) else ():
        above = project.look(join(up, below(file.path, folder)))
        if above.is_file and survivor(project, up) not in (None, above):
            remedy = remedy.then(unite(project, above))
    return remedy


def _bridge_or_merge(project: Project, file: Node, kept: Node) -> Remedy:
    if are_alike(file.content, kept.content):
        return merge_copy(project, file, kept)
    is_empty = file.content.blank or bridges.is_mere_pointer(file, kept)
    if not is_empty and _may_stay_as_addition(project, file, kept):
        return bridges.add_import(file, kept)
    return merge(project, file, kept)


def _may_stay_as_addition(project: Project, file: Node, kept: Node) -> bool:
    """Return True if an import in `file` is all that its readers need, and it costs nobody text."""
    lacking = (a for a in receivers(project, file) if not project.outcomes.is_loaded_by(a, kept))
    guides = _guides_beside(project, file)
    is_hidden = any(each.delivery.fate == "hidden" for each in project.outcomes.at(file))
    hides = any(each.delivery.fate == "hidden" for each in project.outcomes.losing_to(file))
    return (
        any(lacking)
        and not hides
        and not any(other != file and are_alike(file.content, other.content) for other in guides)
        and not is_hidden
        and not bridges.imports(file, kept)
        and bridges.can_import(project, file.path, kept)
        and not bridges.repeats_much_of(file, kept)
    )


def merge(project: Project, spare: Node, kept: Node, what: str = "") -> Remedy:
    """Move the text of `spare` into `kept`. Its name stays only if some agent needs it."""
    words, _ = _bridge_for(project, spare, kept)
    is_needed = _is_needed(project, spare, kept)

    def last(name: str) -> str:
        return f"replace {name} with {words}" if is_needed else f"delete {name}"

    spare_name, kept_name = name_of(spare.path), name_of(kept.path)
    guides = [kept, *_guides_beside(project, spare)]
    adds_nothing = spare.content.blank or spare.content is kept.content
    is_pointer = bridges.is_mere_pointer(spare, kept) or any(_leads_to(spare, g) for g in guides)
    # A rule's front matter says when it loads, so it must come along even if the text need not.
    has_keys = has_role(spare.path, "rule") and markdown.front_matter(spare.content)
    if adds_nothing or (is_pointer and not has_keys):
        return Remedy(last(spare.path), last(f"each {spare_name}"))
    ours, theirs = ({line for _, line in prose_lines(each.content)} for each in (spare, kept))
    growth = sum(len(line.encode()) + 1 for line in ours - theirs)
    after = "" if not growth or growth <= room_in(project, kept) else SPLIT
    # Text that was written for one agent must not become an order to all.
    own = [a for a in known_readers(spare.path) if (f := declaration(a, spare.path)) and f.own]
    place = f" under a heading for {own[0].title}" if own and not what else ""
    # Not every reader of `kept` would expand an import, so the imported text itself must come.
    brought = imported_files(project, spare, parent(spare.path))
    if pages := [f.path for f in brought if f.real not in {each.real for each in guides}]:
        place += f", with the text of {and_list(pages)} in place of its import"
    if bridges.imports(spare, kept):
        what = "the other lines"
    elif not what:
        overlaps = kept_name in spare.content.text or retells(spare, kept)
        what = "the lines worth keeping" if overlaps else "the text"
    move = "copy" if spare.link else "move"  # a link's target has readers of its own
    return Remedy(
        f"{move} {what} from {spare.path} into {kept.path}{place}, and {last(spare.path)}{after}",
        f"in each folder, {move} {what} from {spare_name} into {kept_name}{place}, and "
        f"{last(spare_name)}{after}",
    )


def merge_copy(project: Project, copy: Node, kept: Node) -> Remedy:
    """Merge a near-copy with its front matter, since one file can hold every agent's keys."""
    keys = " and the front matter keys" if markdown.front_matter(copy.content) else ""
    return merge(project, copy, kept, f"the lines worth keeping{keys}")


def can_unite(project: Project, one: Node, other: Node) -> bool:
    """Return True if both instruct one whole folder, so that a merge widens no text's scope."""
    guides = _guides_beside(project, one)
    return one in guides and other in guides


def _is_needed(project: Project, spare: Node, kept: Node) -> bool:
    """Return True if a link or an import leads to the file, or if some agent needs its name."""
    met = outcomes_for(project, spare)
    # An agent may search more places for its own name than for others, except its main file.
    own = (a for a in project.agents if (file := declaration(a, spare.path)) and file.own)
    guides = _guides_beside(project, spare)
    is_named = any(_leads_to(other, spare) for other in guides)
    if is_named or any(agent not in bridges.owners(kept.path) for agent in own):
        return True
    return any(each.delivery.importer or each.delivery.file != spare for each in met) or any(
        agent in bridges.owners(spare.path) or not declaration(agent, kept.path)
        for agent in known_readers(spare.path)
    )
