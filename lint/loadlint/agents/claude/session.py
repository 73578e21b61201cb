"""One Claude Code session: the walk down to the launch folder, then each file that is read."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.agents.claude.imports import IMPORTS, read
from loadlint.agents.claude.scope import SCOPE
from loadlint.agents.claude.settings import DEFAULT_MODE, ClaudeSettings, settings_for
from loadlint.loading.environment import Environment, remembered, typical_absolute
from loadlint.loading.files import File
from loadlint.loading.imports import attempts, reachable, walk
from loadlint.loading.instructions.cache import SegmentCache, hold_back
from loadlint.loading.plan import (
    Delivery,
    Import,
    Launch,
    Overflow,
    Plan,
    PlanSegment,
    Reason,
    When,
    unusable,
    withheld,
)
from loadlint.snapshot.node import Node
from loadlint.text.content import Span, length, without
from loadlint.text.paths import downwards, inside, parent, upwards

SHARED = (File("CLAUDE.md", own=True), File(".claude/CLAUDE.md"))
LOCAL = (File("CLAUDE.local.md", "personal", own=True),)
AGENTS = (File("AGENTS.md"), File(".claude/AGENTS.md"))
RULES = (File(".claude/rules/**.md", "rule", scope=SCOPE),)
MAX_BYTES = 4 * 1024 * 1024
ON_READ_CAP = 150_000
PREVIEW_THRESHOLD, PREVIEW = 100_000, 2_000
ASSUMPTIONS = ("nobody has approved imports from outside the launch folder",)
NOWHERE = "\0"  # a folder that holds no file


class _Folder:
    """The files of one folder, which every launch below it meets."""

    def __init__(self, environment: Environment, path: str) -> None:
        def find(declared: tuple[File, ...]) -> list[Node]:
            return [file for each in declared for file in environment.find(path, each.pattern)]

        self.path = path
        self.shared, self.local, self.rules = find(SHARED), find(LOCAL), find(RULES)
        self.agents = find(AGENTS)


@remembered
def _holders(environment: Environment, folder: _Folder) -> set[str]:
    """Return the launch folders that hold something which the folder's files import or link to."""
    files = [*folder.shared, *folder.local, *folder.rules, *folder.agents]
    targets = reachable(environment, IMPORTS, files)
    return {up for target in targets for up in upwards(parent(target.real))}


@remembered
def _folder(environment: Environment, path: str) -> _Folder:
    return _Folder(environment, path)


class _Manner(NamedTuple):
    """What decides how a folder's files load."""

    settings: ClaudeSettings
    boundary: str  # imports and linked rules must stay inside it
    when: When


def load(environment: Environment, launch: Launch) -> Plan:
    settings, session = settings_for(environment, launch.folder), SegmentCache(environment)
    chain = [_folder(environment, path) for path in downwards("", launch.folder)]
    switches = (_switch_in(environment, folder, settings) for folder in chain)
    switch = next(filter(None, switches), None)
    if settings.mode != "managed-only":
        for home in environment.home_path(".claude"):
            session.add(_home_files, home, launch.folder, _Manner(settings, "", "start-up"))
        for folder in chain:
            # To the launches that hold no target, a folder above looks the same.
            matters = folder is chain[-1] or launch.folder in _holders(environment, folder)
            manner = _Manner(settings, launch.folder if matters else NOWHERE, "start-up")
            if folder.shared or folder.rules or folder.local:
                session.add(_claude_files, folder, manner)
            if folder.agents:
                session.add(_agents_files, folder, switch, manner)
    manner = _Manner(settings, launch.folder, "on-read")
    visited = {launch.folder}
    for path in launch.reads:
        if inside(path, launch.folder):
            new = [up for up in downwards(launch.folder, parent(path)) if up not in visited]
            visited.update(new)
            folders = [_folder(environment, up) for up in new]
            for folder in folders:
                session.add(_claude_files, folder, manner)
            for rule in session.woken_by(path):
                session.add(_deliver_new, rule)
            for folder in folders:
                nearest = switch or _switch_in(environment, folder, settings)
                session.add(_agents_files, folder, nearest, manner)
    return Plan(session.parts, assumptions=ASSUMPTIONS)


@remembered
def _switch_in(environment: Environment, folder: _Folder, settings: ClaudeSettings) -> Node | None:
    """Return a CLAUDE file that loads from the folder, and so turns AGENTS.md off."""
    files = folder.shared + folder.local
    return next(
        (file for file in files if _read(environment, file, settings, "start-up").spans), None
    )


def _home_files(
    environment: Environment, part: PlanSegment, home: str, base: str, manner: _Manner
) -> None:
    _send(environment, part, environment.present(home, ["CLAUDE.md"]), manner)
    _send_rules(environment, part, environment.find(home, "rules/**.md"), base, manner)


def _claude_files(
    environment: Environment, part: PlanSegment, folder: _Folder, manner: _Manner
) -> None:
    early, late = (folder.local, []) if manner.when == "on-read" else ([], folder.local)
    _send(environment, part, folder.shared + early, manner)
    _send_rules(environment, part, folder.rules, folder.path, manner)
    _send(environment, part, late, manner)


def _agents_files(
    environment: Environment,
    part: PlanSegment,
    folder: _Folder,
    switch: Node | None,
    manner: _Manner,
) -> None:
    mode = manner.settings.mode
    for file in folder.agents:
        if mode == "claude-md-and-agents-md" or (mode == DEFAULT_MODE and not switch):
            # These files get a walk of their own, and what has arrived is then left out.
            for delivery in _gather(environment, part, file, manner, PlanSegment()):
                _deliver_new(environment, part, delivery, previews=True)
        elif part.first(file.real):
            continue
        elif mode != DEFAULT_MODE:
            off = withheld(file, manner.when, "setting", "a setting turns AGENTS.md off")
            part.deliveries.append(off)
        else:
            delivery = _read(environment, file, manner.settings, manner.when)
            off = withheld(file, manner.when, "switched-off", by=switch)
            part.deliveries.append(off if delivery.spans else delivery)


def _send(environment: Environment, part: PlanSegment, files: list[Node], manner: _Manner) -> None:
    for file in files:
        for delivery in _gather(environment, part, file, manner, part):
            _deliver(part, delivery)


def _send_rules(
    environment: Environment, part: PlanSegment, files: list[Node], base: str, manner: _Manner
) -> None:
    for file in files:
        if file.is_file and file.real != file.path and (fault := _bad_link(file, manner.boundary)):
            part.deliveries.append(withheld(file, manner.when, "link", fault))
            continue
        for delivery in _gather(environment, part, file, manner, part):
            if delivery.spans and (globs := SCOPE.globs(delivery.file.content)):
                del part.sent[delivery.file.real]
                hold_back(part, delivery, globs, base, SCOPE.matcher(globs))
            else:
                _deliver(part, delivery)


def _bad_link(rule: Node, boundary: str) -> str:
    if not rule.real.endswith(".md"):
        return "a linked rule needs .md at both ends"
    return "" if inside(rule.real, boundary) else "it links out of the launch folder"


@remembered
def _read(environment: Environment, file: Node, settings: ClaudeSettings, when: When) -> Delivery:
    if not file.is_file:
        return unusable(file, when)
    if settings.excluded(environment.absolute(file.path)):
        return withheld(file, when, "setting", "claudeMdExcludes names it")
    if file.content.size > MAX_BYTES:
        return withheld(file, when, "cut")._replace(lost=(file.content.whole,))
    return read(file, when)


def _gather(
    environment: Environment, part: PlanSegment, top: Node, manner: _Manner, seen: PlanSegment
) -> Iterator[Delivery]:
    """Yield a file and then its imports, each real file once among those in `seen`."""

    def attempts_in(file: Node, hops: int) -> list[Import] | None:
        if seen.first(file.real):
            return None
        if not _read(environment, file, manner.settings, manner.when).spans:
            return []
        seen.sent[file.real] = file
        return attempts(environment, IMPORTS, file, manner.boundary, hops >= IMPORTS.hops)

    if (first := seen.first(top.real)) and first.path != top.path:
        yield withheld(top, manner.when, "duplicate", by=first)
    for file, cause, own in walk(environment, top, attempts_in):
        part.imports += own
        delivery = _read(environment, file, manner.settings, manner.when)
        yield delivery._replace(importer=cause.host) if cause else delivery


def _deliver_new(
    environment: Environment, part: PlanSegment, delivery: Delivery, previews: bool = False
) -> None:
    if not part.first(delivery.file.real):
        if delivery.spans:
            part.sent[delivery.file.real] = delivery.file
        _deliver(part, delivery, previews)


def _deliver(part: PlanSegment, delivery: Delivery, previews: bool = False) -> None:
    file, size = delivery.file, length(delivery.spans)
    header = len(f"Contents of {typical_absolute(file.path)}:\n\n") if previews else 0
    limit = PREVIEW_THRESHOLD if previews else ON_READ_CAP
    if delivery.lost:
        advice = "Claude Code drops a file over 4 MiB whole"
        shares = ((file, file.content.size),)
        part.overflows.append(Overflow(MAX_BYTES, "bytes", shares, (file,), advice, delivery.when))
    elif delivery.when == "on-read" and size + header > limit:
        kept = _first_lines(delivery, PREVIEW - header if previews else limit)
        body = Span(delivery.spans[0].start, delivery.spans[-1].end)
        lost = without(body, [Span(0, kept[-1].end)] if kept else [])
        delivery = delivery._replace(reason=Reason("cut"), spans=kept, lost=lost)
        advice = "no setting changes Claude Code's limit for files that load on a read"
        shares = ((file, size + header),)
        part.overflows.append(Overflow(limit, "characters", shares, (file,), advice, "on-read"))
    part.deliveries.append(delivery)


def _first_lines(delivery: Delivery, room: int) -> tuple[Span, ...]:
    """Return the whole lines that fit."""
    kept = []
    for start, end in delivery.spans:
        if end - start > room:
            last = delivery.file.content.text.rfind("\n", start, start + room + 1)
            kept += [Span(start, last)] if last > start else []
            break
        kept.append(Span(start, end))
        room -= end - start
    return tuple(kept)
