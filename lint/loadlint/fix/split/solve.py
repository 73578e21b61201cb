"""Choose the cheapest stretches that bring every launch under its limits.

Each file first gets a menu: the cheapest way to shed each amount. One choice from each menu is
then found greedily, so that a file which many launches share is shortened once for all of them.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from loadlint.fix.split.outline import Stretch
from loadlint.loading.plan import Unit

# Costs are in characters of plain text that stop loading.
PAGE_COST, FILE_COST = 1000, 1500
SLIGHT_SAVING, SLIGHT_COST = 300, 8000  # a page that frees less is a last resort


class Saving(NamedTuple):
    bytes: int = 0
    characters: int = 0

    def of(self, unit: Unit) -> int:
        return self.characters if unit == "characters" else self.bytes


class Option(NamedTuple):
    """A choice of stretches in one file, as a linked list: the last one, and the earlier choice."""

    saving: Saving = Saving()
    cost: float = 0
    last: Stretch | None = None
    earlier: "Option | None" = None

    def stretches(self) -> list[Stretch]:
        found, option = [], self
        while option.last and option.earlier:
            found.append(option.last)
            option = option.earlier
        return found[::-1]


NOTHING = Option()


class Need(NamedTuple):
    """An amount of text that some files must lose between them."""

    files: tuple[str, ...]
    unit: Unit
    amount: int


def menu(stretches: Iterable[tuple[Stretch, Saving]], size: int, launches: int) -> list[Option]:
    """Return the options by rising saving, from nothing to the most that the file can shed."""
    ends, menus = [0], [[NOTHING]]  # the options among the stretches that end by each offset
    for stretch, saving in sorted(stretches, key=lambda each: each[0].span.end):
        if saving.characters <= 0:
            continue
        cost = stretch.cost + (PAGE_COST if saving.bytes >= SLIGHT_SAVING else SLIGHT_COST)
        extended = (
            Option(
                Saving(
                    each.saving.bytes + saving.bytes, each.saving.characters + saving.characters
                ),
                each.cost + cost,
                stretch,
                each,
            )
            for each in menus[bisect_right(ends, stretch.span.start) - 1]
        )
        menus.append(_thinned([*menus[-1], *extended], size))
        ends.append(stretch.span.end)
    return [NOTHING, *(_for_launches(option, size, launches) for option in menus[-1][1:])]


def _for_launches(option: Option, size: int, launches: int) -> Option:
    """Raise an option's cost by the share of the file that moves, and the launches that load it."""
    share = min(option.cost / size, 1)
    return option._replace(cost=FILE_COST + option.cost * (1 + launches**0.75 * share))


def _thinned(options: list[Option], size: int) -> list[Option]:
    """Drop each option that another beats or nearly equals, which keeps a menu short."""
    kept: list[Option] = []
    for option in sorted(options, key=lambda each: (-each.saving.bytes, each.cost)):
        if kept and option is not NOTHING:
            rival = kept[-1]
            is_alike = size - option.saving.bytes < (size - rival.saving.bytes) * 1.03
            if option.cost >= rival.cost * (0.98 if is_alike else 1):
                continue
        kept.append(option)
    return kept[::-1]


def solve(menus: Mapping[str, Sequence[Option]], needs: Iterable[Need]) -> dict[str, Option]:
    """Return an option for each file that must change. A need that none can meet is left out."""

    def most(need: Need) -> int:
        return sum(menus[file][-1].saving.of(need.unit) for file in need.files if file in menus)

    return _Solver(menus, [need for need in needs if most(need) >= need.amount]).solve()


class _Solver:
    def __init__(self, menus: Mapping[str, Sequence[Option]], needs: Sequence[Need]) -> None:
        self._menus = menus
        self._short = {need: need.amount for need in needs}  # below zero once there is room
        self._needs: dict[str, list[Need]] = defaultdict(list)
        for need in self._short:
            for file in filter(menus.__contains__, need.files):
                self._needs[file].append(need)
        self._chosen = dict.fromkeys(self._needs, NOTHING)

    def solve(self) -> dict[str, Option]:
        self._cover()
        self._give_back()
        for file in sorted(self._chosen, key=lambda file: self._chosen[file].saving):
            self._spare(file)
        self._give_back()
        return {file: option for file, option in self._chosen.items() if option.last}

    def _cover(self) -> None:
        # A file's price only rises as others act, so it is looked at again only when it is next.
        queue = [(0.0, file) for file in sorted(self._needs)]
        while queue:
            last_price, file = heapq.heappop(queue)
            if step := min(self._steps(file), key=lambda each: each[0], default=None):
                price, option = step
                if price <= last_price * 1.05:
                    self._choose(file, option)
                heapq.heappush(queue, (price, file))

    def _give_back(self) -> None:
        """Shrink each choice where later steps have made part of it needless."""
        for file in sorted(self._chosen, key=lambda file: -self._chosen[file].cost):
            short = {need: min(self._short[need], 0) for need in self._needs[file]}
            self._choose(file, self._cheapest(file, short) or self._chosen[file])

    def _spare(self, file: str) -> None:
        """Leave a file alone if one other can do its part for less."""
        own = self._chosen[file]
        without = {need: self._short[need] + own.saving.of(need.unit) for need in self._needs[file]}
        if not (short := {need: amount for need, amount in without.items() if amount > 0}):
            return
        others = set.intersection(*(set(need.files) for need in short)) - {file}
        offers = [
            (option.cost - self._chosen[other].cost, other, option)
            for other in others
            if other in self._chosen and (option := self._cheapest(other, short))
        ]
        if offers and (best := min(offers))[0] < own.cost:
            self._choose(best[1], best[2])
            self._choose(file, NOTHING)

    def _cheapest(self, file: str, more: Mapping[Need, int]) -> Option | None:
        """Return the first option that saves at least `more` beyond the chosen one."""
        now = self._chosen[file]
        for option in self._menus[file]:
            if all(_more(option, now, need.unit) >= amount for need, amount in more.items()):
                return option
        return None

    def _steps(self, file: str) -> Iterator[tuple[float, Option]]:
        """Yield each larger option, with its price for each byte that a launch still needs."""
        now = self._chosen[file]
        unmet = [
            (need.unit, short) for need in self._needs[file] if (short := self._short[need]) > 0
        ]
        for option in self._menus[file] if unmet else ():
            if option.saving.bytes > now.saving.bytes:
                gain = sum(min(short, _more(option, now, unit)) for unit, short in unmet)
                if gain > 0:
                    yield (option.cost - now.cost) / gain, option

    def _choose(self, file: str, option: Option) -> None:
        for need in self._needs[file]:
            self._short[need] -= _more(option, self._chosen[file], need.unit)
        self._chosen[file] = option


def _more(option: Option, other: Option, unit: Unit) -> int:
    return option.saving.of(unit) - other.saving.of(unit)
