"""Choose the sections that bring every launch under its limits, and that are missed the least.

The choice is greedy: next comes the section that frees the most needed room for its cost. A file
that many launches share is thus shortened once for all of them.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from loadlint.fix.split.pages import Part
from loadlint.loading.plan import Unit

UNITS: tuple[Unit, ...] = ("bytes", "characters")
FILE_COST = 8000  # as much as so many characters of plain text that stop loading


class Offer(NamedTuple):
    """A section that could move, with the room that this frees and what it costs."""

    file: str
    part: Part
    saving: Mapping[Unit, int]
    cost: float

    def holds(self, other: "Offer") -> bool:
        return self.part.body.start <= other.part.body.start < self.part.body.end


class Need(NamedTuple):
    """An amount of text that some files must lose between them."""

    files: tuple[str, ...]
    unit: Unit
    amount: int


Offers = Mapping[str, Sequence[Offer]]  # by file, in the order of its text


def outermost(offers: Iterable[Offer]) -> list[Offer]:
    kept: list[Offer] = []
    for offer in sorted(offers, key=lambda each: each.part.body):
        if not kept or not kept[-1].holds(offer):
            kept.append(offer)
    return kept


def saved(chosen: Offers, need: Need) -> int:
    return sum(offer.saving[need.unit] for file in need.files for offer in chosen.get(file, ()))


def solve(offers: Offers, needs: Iterable[Need]) -> tuple[Offers, set[Need]]:
    """Return what moves out of each file, and the needs that no choice can meet."""
    most = {file: outermost(its_own) for file, its_own in offers.items()}
    can_meet = {need: saved(most, need) >= need.amount for need in needs}
    choice = _Choice([need for need in can_meet if can_meet[need]])
    everything = [offer for file in sorted(choice.needs_of) for offer in offers.get(file, ())]
    # Prices mostly rise as others are chosen, so an offer is priced again only when it is next.
    queue = [(0.0, number) for number in range(len(everything))]
    while queue:
        last_price, number = heapq.heappop(queue)
        if (price := choice.price(everything[number])) is None:
            continue
        if price > last_price:
            heapq.heappush(queue, (price, number))
        else:
            choice.add(everything[number])
    choice.drop_needless(list(choice.of))
    for offer in sorted(everything, key=lambda each: -each.saving["bytes"]):
        choice.try_instead(offer)
    chosen = {file: its_own for file, its_own in choice.of.items() if its_own}
    return chosen, {need for need in can_meet if not can_meet[need]}


class _Choice:
    """The offers that are chosen so far, and how far each need is from being met."""

    def __init__(self, needs: Sequence[Need]) -> None:
        self.of: dict[str, list[Offer]] = defaultdict(list)
        self._short = {need: need.amount for need in needs}  # below zero once there is room
        self.needs_of: dict[str, list[Need]] = defaultdict(list)
        for need in needs:
            for file in need.files:
                self.needs_of[file].append(need)

    def _set(self, file: str, offers: list[Offer]) -> None:
        more = _beyond(offers, self.of[file])
        for need in self.needs_of[file]:
            self._short[need] -= more[need.unit]
        self.of[file] = offers

    def add(self, offer: Offer) -> None:
        self._set(offer.file, outermost([*self.of[offer.file], offer]))

    def price(self, offer: Offer) -> float | None:
        """Return what an offer adds to the cost, for each byte that some launch still needs."""
        now = self.of[offer.file]
        then = outermost([*now, offer])
        more, unmet = (
            _beyond(then, now),
            (n for n in self.needs_of[offer.file] if self._short[n] > 0),
        )
        gain = sum(min(self._short[need], more[need.unit]) for need in unmet)
        return (_cost(then) - _cost(now)) / gain if gain > 0 else None

    def drop_needless(self, files: Iterable[str], but: Offer | None = None) -> None:
        for offer in sorted((o for file in files for o in self.of[file]), key=lambda o: -o.cost):
            needs = self.needs_of[offer.file]
            if offer is not but and all(self._short[n] + offer.saving[n.unit] <= 0 for n in needs):
                self._set(offer.file, [each for each in self.of[offer.file] if each is not offer])

    def try_instead(self, offer: Offer) -> None:
        """Take an offer if it makes dearer ones needless, as one large page may do for several."""
        near = sorted({file for need in self.needs_of[offer.file] for file in need.files})
        before = {file: self.of[file] for file in near}
        self.add(offer)
        self.drop_needless(near, but=offer)
        is_met = all(self._short[need] <= 0 for need in self.needs_of[offer.file])
        if not is_met or sum(_cost(self.of[f]) - _cost(before[f]) for f in near) >= 0:
            for file in near:
                if self.of[file] is not before[file]:
                    self._set(file, before[file])


def _cost(offers: list[Offer]) -> float:
    return sum(each.cost for each in offers) + (FILE_COST if offers else 0)


def _beyond(offers: list[Offer], others: list[Offer]) -> dict[Unit, int]:
    """Return how much more some offers save than others."""
    return {u: sum(o.saving[u] for o in offers) - sum(o.saving[u] for o in others) for u in UNITS}
