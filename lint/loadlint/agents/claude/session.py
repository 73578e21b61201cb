"""Load Claude Code's instructions: down to the launch folder, then for each file that is read."""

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
RULES = (File(".claude/rules/**.md", "rule", scope=SCOPE, wants_real_file=True),)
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


class _Options(NamedTuple):
    """The options that affect how a folder's files load. They are also the cache key."""

    settings: ClaudeSettings
    boundary: str  # imports and linked rules must stay inside it
    when: When
    switch: Node | None = None  # the CLAUDE file that turns AGENTS.md off


def load(environment: Environment, launch: Launch) -> Plan:
    settings, cache = settings_for(environment, launch.folder), SegmentCache(environment)
    chain = [_folder(environment, path) for path in downwards("", launch.folder)]
    switches = (_switch_in(environment, folder, settings) for folder in chain)
    switch = next(filter(None, switches), None)
    if settings.mode != "managed-only":
        for home in environment.home_path(".claude"):
            cache.add(_home_files, home, launch.folder, _Options(settings, "", "start-up"))
        for folder in chain:
            # Launches that hold none of a folder's import targets can share its segment.
            matters = folder is chain[-1] or launch.folder in _holders(environment, folder)
            options = _Options(settings, launch.folder if matters else NOWHERE, "start-up")
            if folder.shared or folder.rules or folder.local:
                cache.add(_claude_files, folder, options)
            if folder.agents:
                cache.add(_agents_files, folder, options._replace(switch=switch))
    options = _Options(settings, launch.folder, "on-read")
    visited = {launch.folder}
    for path in launch.reads:
        if inside(path, launch.folder):
            new = [up for up in downwards(launch.folder, parent(path)) if up not in visited]
            visited.update(new)
            folders = [_folder(environment, up) for up in new]
            for folder in folders:
                cache.add(_claude_files, folder, options)
            for rule in cache.woken_by(path):
                cache.add(_deliver_new, rule)
            for folder in folders:
                nearest = switch or _switch_in(environment, folder, settings)
                cache.add(_agents_files, folder, options._replace(switch=nearest))
    return Plan(cache.segments, assumptions=ASSUMPTIONS)


@remembered
def _switch_in(environment: Environment, folder: _Folder, settings: ClaudeSettings) -> Node | None:
    """Return a CLAUDE file that loads from the folder, and so turns AGENTS.md off."""
    sent = (_read(environment, file, settings, "start-up") for file in folder.shared + folder.local)
    return next((delivery.file for delivery in sent if delivery.spans), None)


def _home_files(
    environment: Environment, segment: PlanSegment, home: str, base: str, options: _Options
) -> None:
    _send(environment, segment, environment.present(home, ["CLAUDE.md"]), options)
    _send_rules(environment, segment, environment.find(home, "rules/**.md"), base, options)


def _claude_files(
    environment: Environment, segment: PlanSegment, folder: _Folder, options: _Options
) -> None:
    early, late = (folder.local, []) if options.when == "on-read" else ([], folder.local)
    _send(environment, segment, folder.shared + early, options)
    _send_rules(environment, segment, folder.rules, folder.path, options)
    _send(environment, segment, late, options)


def _agents_files(
    environment: Environment, segment: PlanSegment, folder: _Folder, options: _Options
) -> None:
    mode, switch = options.settings.mode, options.switch
    for file in folder.agents:
        if mode == "claude-md-and-agents-md" or (mode == DEFAULT_MODE and not switch):
            # These files get a walk of their own, and what has arrived is then left out.
            for delivery in _gather(environment, segment, file, options, PlanSegment()):
                _deliver_new(environment, segment, delivery, previews=True)
        elif segment.first(file.real):
            continue
        elif mode != DEFAULT_MODE:
            off = withheld(file, options.when, "setting", "a setting turns AGENTS.md off")
            segment.deliveries.append(off)
        else:
            delivery = _read(environment, file, options.settings, options.when)
            off = withheld(file, options.when, "switched-off", by=switch)
            segment.deliveries.append(off if delivery.spans else delivery)


def _send(
    environment: Environment, segment: PlanSegment, files: list[Node], options: _Options
) -> None:
    for file in files:
        for delivery in _gather(environment, segment, file, options, segment):
            _deliver(segment, delivery)


def _send_rules(
    environment: Environment, segment: PlanSegment, files: list[Node], base: str, options: _Options
) -> None:
    for file in files:
        if file.is_file and file.real != file.path and (fault := _bad_link(file, options.boundary)):
            segment.deliveries.append(withheld(file, options.when, "link", fault))
            continue
        for delivery in _gather(environment, segment, file, options, segment):
            if delivery.spans and (globs := SCOPE.globs(delivery.file.content)):
                del segment.sent[delivery.file.real]
                hold_back(segment, delivery, globs, base, SCOPE.matcher(globs))
            else:
                _deliver(segment, delivery)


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
    environment: Environment, segment: PlanSegment, top: Node, options: _Options, seen: PlanSegment
) -> Iterator[Delivery]:
    """Yield a file and then its imports, each real file once among those in `seen`."""

    def attempts_in(file: Node, hops: int) -> list[Import] | None:
        if seen.first(file.real):
            return None
        if not _read(environment, file, options.settings, options.when).spans:
            return []
        seen.sent[file.real] = file
        return attempts(environment, IMPORTS, file, options.boundary, hops >= IMPORTS.hops)

    if (first := seen.first(top.real)) and first.path != top.path:
        yield withheld(top, options.when, "duplicate", by=first)
    for file, cause, own in walk(environment, top, attempts_in):
        segment.imports += own
        delivery = _read(environment, file, options.settings, options.when)
        yield delivery._replace(importer=cause.host) if cause else delivery


def _deliver_new(
    environment: Environment, segment: PlanSegment, delivery: Delivery, previews: bool = False
) -> None:
    if not segment.first(delivery.file.real):
        if delivery.spans:
            segment.sent[delivery.file.real] = delivery.file
        _deliver(segment, delivery, previews)


def _deliver(segment: PlanSegment, delivery: Delivery, previews: bool = False) -> None:
    file, size = delivery.file, length(delivery.spans)
    header = len(f"Contents of {typical_absolute(file.path)}:\n\n") if previews else 0
    limit = PREVIEW_THRESHOLD if previews else ON_READ_CAP
    if delivery.lost:
        advice = "Claude Code drops a file over 4 MiB whole"
        shares = ((file, file.content.size),)
        segment.overflows.append(
            Overflow(MAX_BYTES, "bytes", shares, (file,), advice, delivery.when)
        )
    elif delivery.when == "on-read" and size + header > limit:
        kept = _first_lines(delivery, PREVIEW - header if previews else limit)
        body = Span(delivery.spans[0].start, delivery.spans[-1].end)
        lost = without(body, [Span(0, kept[-1].end)] if kept else [])
        delivery = delivery._replace(reason=Reason("cut"), spans=kept, lost=lost)
        advice = "no setting changes Claude Code's limit for files that load on a read"
        shares = ((file, size + header),)
        segment.overflows.append(Overflow(limit, "characters", shares, (file,), advice, "on-read"))
    segment.deliveries.append(delivery)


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
