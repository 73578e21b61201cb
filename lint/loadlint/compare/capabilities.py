"""The capabilities that a change adds, removes or alters, and the other settings that it edits."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from loadlint.loading.capabilities.reading import frozen
from loadlint.project.capabilities import Grant, Holder
from loadlint.text.paths import name_of

ABOUT_THE_FILE = {"$schema", "$comment", "_comment"}


class GrantChange(NamedTuple):
    event: Literal["added", "removed", "changed"]
    grant: Grant  # as it is now, unless it was removed
    was: Grant | None = None  # for one that changed
    twin: str = ""  # if its file was renamed: the other path, which has the same capability

    @property
    def other_keys(self) -> list[str]:
        """The keys of a changed hook or server that differ."""
        old, new = self.was and self.was.capability.value, self.grant.capability.value
        if not isinstance(old, dict) or not isinstance(new, dict):
            return []
        return [key for key in {**old, **new} if frozen(old.get(key)) != frozen(new.get(key))]


class SettingsChange(NamedTuple):
    """A settings file with edited keys that give no capability which loadlint knows."""

    path: str
    keys: list[str]


def grant_changes(before: Sequence[Grant], after: Sequence[Grant]) -> list[GrantChange]:
    slots: dict[Hashable, tuple[dict[Hashable, Grant], ...]] = defaultdict(lambda: ({}, {}))
    for side, grants in enumerate((before, after)):
        for grant in grants:
            each = grant.capability
            slot = (grant.file.real, each.kind, each.label, each.is_item and each.detail)
            slots[slot][side][frozen(each.value)] = grant
    found = [change for old, new in slots.values() for change in _between(old, new)]
    return sorted(
        _with_twins(found, before, after), key=lambda each: (each.grant.file.real, each.grant.line)
    )


def _with_twins(
    found: list[GrantChange], before: Sequence[Grant], after: Sequence[Grant]
) -> list[GrantChange]:
    """Pair each capability of a file that is gone with the same one in a new file of that name."""
    kept = {grant.file.real for grant in before} & {grant.file.real for grant in after}
    places: dict[Hashable, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, (event, (each, file, _), _, _) in enumerate(found):
        if file.real not in kept:
            label = each.label.removesuffix(file.real)
            places[name_of(file.real), each.kind, label, frozen(each.value)][event].append(at)
    for events in places.values():
        for pair in zip(events["removed"], events["added"], strict=False):
            for one, other in (pair, pair[::-1]):
                found[one] = found[one]._replace(twin=found[other].grant.file.real)
    return found


def _between(old: dict[Hashable, Grant], new: dict[Hashable, Grant]) -> Iterator[GrantChange]:
    gone = [grant for value, grant in old.items() if value not in new]
    come = [grant for value, grant in new.items() if value not in old]
    pairs: dict[str, tuple[list[Grant], list[Grant]]] = defaultdict(lambda: ([], []))
    for side, grants in enumerate((gone, come)):
        for grant in grants:
            # Among several hooks of one event, only the same command shows which became which.
            pairs["" if len(gone) == len(come) == 1 else grant.capability.detail][side].append(
                grant
            )
    for was, now in (pair for both in pairs.values() for pair in zip_longest(*both)):
        if was and now:
            yield GrantChange("changed", now, was)
        else:
            yield GrantChange("added", now) if now else GrantChange("removed", was)


def settings_changes(
    before: Sequence[Holder],
    after: Sequence[Holder],
    shown: Sequence[GrantChange],
    unread: Set[str],
) -> Iterator[SettingsChange]:
    """Yield the keys that differ, unless a capability has changed under their top key."""
    olds, news = (
        {
            h.file.real: h.reading.table
            for h in side
            if not h.declared.is_page and not h.declared.is_shared
        }
        for side in (before, after)
    )
    told = {(each.grant.file.real, *each.grant.capability.at[:1]) for each in shown}
    for path in sorted({*olds, *news} - unread):
        old, new = olds.get(path, {}), news.get(path, {})
        tops = [key for key in {**old, **new} if key and (path, key) not in told]
        keys = (name for key in tops for name in _differing(key, old.get(key), new.get(key)))
        if old is not new and (names := list(dict.fromkeys(keys))):
            yield SettingsChange(path, names)


def _differing(key: str, old: Any, new: Any) -> Iterator[str]:
    is_format_version = key == "version" and isinstance(new or old, int)
    if key in ABOUT_THE_FILE or is_format_version:
        return
    if frozen(old, ordered=False) == frozen(new, ordered=False):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for inner in {**old, **new}:
            yield from _differing(f"{key}.{inner}", old.get(inner), new.get(inner))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _differing(key, *pair)
    else:
        yield key
