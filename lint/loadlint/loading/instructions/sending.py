"""Fill a plan segment with what becomes of the files that a search finds."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from loadlint.loading.environment import Environment
from loadlint.loading.files import File, FileFilter, Sameness
from loadlint.loading.imports import MAX_IMPORTS, Imports, attempts, walk
from loadlint.loading.instructions.cache import hold_back
from loadlint.loading.plan import (
    Delivery,
    Import,
    Omission,
    PlanSegment,
    Reason,
    When,
    body_of,
    dropped,
    namesake_of,
    unusable,
    whole,
    withheld,
)
from loadlint.snapshot.node import Node
from loadlint.text.paths import below, inside, join, parent

REPLACED = {
    "loaded": Reason("import", "the imported text stands in place of these words"),
    "eaten": Reason("import", "it takes the word for an import, finds no such file and drops it"),
}


class Match:
    """The files that one declared pattern finds in one folder."""

    def __init__(self, declared: File, folder: str, files: list[Node]) -> None:
        self.declared, self.folder, self.files = declared, folder, files


class LoadOptions(NamedTuple):
    """The options that affect how files load. They are also the cache key."""

    when: When
    same: Sameness
    imports: Imports | None
    root: str
    known_as: Callable[[str], str] | None
    wins: Callable[[Node], bool]
    filter: FileFilter | None


def hide(
    environment: Environment, segment: PlanSegment, match: Match, when: When, winner: Node
) -> None:
    for file in match.files:
        if not file.is_file:
            delivery = unusable(file, when)
        elif match.declared.role == "fallback":
            delivery = withheld(file, when, "outranked", f"{winner.path} comes first")
        else:
            delivery = withheld(file, when, "hidden", by=winner)
        segment.deliveries.append(delivery)


def send(
    environment: Environment, segment: PlanSegment, match: Match, options: LoadOptions
) -> None:
    when = options.when
    for file in match.files:
        if refusal := _refusal(environment, segment, match, options, file):
            segment.deliveries.append(refusal)
        elif first := segment.first(key := _key(file, options.same, match.folder)):
            if first.path != file.path:
                segment.deliveries.append(withheld(file, when, "duplicate", by=first))
        else:
            segment.sent[key] = file
            _send_text(environment, segment, match, options, file)


def send_woken(environment: Environment, segment: PlanSegment, rule: Delivery) -> None:
    if not segment.first(rule):
        segment.sent[rule] = rule.file
        segment.deliveries.append(rule)


def _refusal(
    environment: Environment, segment: PlanSegment, match: Match, options: LoadOptions, file: Node
) -> Delivery | None:
    """Return the file's delivery if the agent stops before it reads any text."""
    when = options.when
    if not file.is_file:
        return unusable(file, when)
    if not match.declared.follows_links and _is_linked(environment, match, file):
        detail = "it follows no link inside its rules folder"
        return dropped(file, when, "link", detail, "keep the real file here, and link to it")
    if options.known_as:
        name = ("known-as", options.known_as(file.path))
        if (winner := segment.first(name)) and winner.path != file.path:
            if match.declared.role == "rule":
                return namesake_of(winner, file, when)
            return withheld(file, when, "hidden", by=winner)
        if options.wins(file):
            segment.sent[name] = file
    if file.content.blank:
        return whole(file, when)
    reason = options.filter(environment, file) if options.filter else None
    return Delivery(file, when=when, reason=reason) if reason else None


def _is_linked(environment: Environment, match: Match, file: Node) -> bool:
    top = environment.look(join(match.folder, match.declared.pattern.partition("/*")[0]))
    return file.real != join(top.real, below(file.path, top.path))


def _key(file: Node, same: Sameness, folder: str = "") -> Hashable:
    if same == "text-in-folder":
        return same, folder, file.content.text
    if same == "trimmed":
        return same, file.content.slice(file.content.trim(file.content.whole))
    return same, {"path": file.path, "real": file.real, "text": file.content.text}[same]


def _send_text(
    environment: Environment, segment: PlanSegment, match: Match, options: LoadOptions, file: Node
) -> None:
    top = match.declared.read(file, options.when)
    declared, scope, limit = match.declared, match.declared.scope, match.declared.limit
    imports = options.imports if declared.imports else None
    sent = [top]
    if top.spans and (syntax := imports or declared.includes):
        sent = _with_imports(environment, segment, top, syntax, options.root)
    if not imports:
        sent[0] = sent[0]._replace(inert_imports=True)
    if limit and top.fate == "waiting":  # it will be cut once it is requested
        (asked_for,) = limit.cut([body_of(top.file, top.when)], options.when, segment.overflows)
        sent = [top._replace(lost=asked_for.lost)]
    elif limit:
        sent = limit.cut(sent, options.when, segment.overflows)
    if scope and top.spans and (globs := scope.globs(top.file.content)):
        base, test = options.root if scope.from_root else match.folder, scope.matcher(globs)
        for delivery in sent:
            hold_back(segment, delivery, globs, base, test)
    else:
        segment.deliveries += sent


def _with_imports(
    environment: Environment, segment: PlanSegment, top: Delivery, imports: Imports, root: str
) -> list[Delivery]:
    if os.path.isabs(top.file.path):  # a file in the home
        root = parent(top.file.path) if imports.in_place else ""
    elif not inside(top.file.path, root):
        root = parent(top.file.path)
    entered: set[Hashable] = set()
    met: dict[int, Sequence[Import]] = {}
    allowance = MAX_IMPORTS

    def attempts_in(file: Node, hops: int) -> Sequence[Import] | None:
        nonlocal allowance
        if allowance <= 0 or (imports.same and _key(file, imports.same) in entered):
            return None
        entered.add(_key(file, imports.same or "path"))
        found = attempts(environment, imports, file, root, hops >= imports.hops)
        allowance -= 1 + (0 if imports.same else len(found))
        return met.setdefault(id(found), found)

    deliveries = []
    for file, cause, own in walk(environment, top.file, attempts_in):
        key = (_expanded, top.when, cause, id(own))  # one delivery, however often it is sent
        if key not in environment.memory or not cause:
            sent = imports.read(file, top.when) if cause else top
            environment.memory[key] = _expanded(sent, cause, own, imports)
        deliveries.append(environment.memory[key])
    if not imports.escape:  # otherwise the omissions already record the failures
        segment.imports += (attempt for found in met.values() for attempt in found)
    return deliveries


def _expanded(
    sent: Delivery, cause: Import | None, own: Sequence[Import], imports: Imports
) -> Delivery:
    """Take out the words that imports replace, and name the import that brought the file."""
    if imports.in_place and own:
        reasons = REPLACED | {"eaten": REPLACED["eaten"]._replace(help=imports.escape)}
        replaced = (each for each in own if each.outcome in reasons)
        gone = [Omission(each.span, reasons[each.outcome]) for each in replaced]
        sent = whole(sent.file, sent.when, sorted([*sent.omitted, *gone], key=lambda o: o.span))
    if not cause:
        return sent
    return sent._replace(importer=cause.host, replaces=cause.span if imports.in_place else None)
