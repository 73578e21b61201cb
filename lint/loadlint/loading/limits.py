"""Cut a file's text at an agent's size limit."""

from typing import NamedTuple

from loadlint.loading.plan import Delivery, Overflow, Reason, Unit, When, in_prompt_order
from loadlint.snapshot.node import Node
from loadlint.text.content import Span


class Limit(NamedTuple):
    """The most text that an agent takes from one file together with its imports."""

    size: int
    unit: Unit
    advice: str = ""  # a clause that names the agent

    def cut(self, sent: list[Delivery], when: When, overflows: list[Overflow]) -> list[Delivery]:
        """Return the deliveries cut to the limit, and add any overflow to `overflows`."""
        kept: list[list[Span]] = [[] for _ in sent]
        lost: list[list[Span]] = [[] for _ in sent]
        shares: dict[Node, int] = {}
        room = self.size
        for index, span in in_prompt_order(sent):
            file = sent[index].file
            size, fitting = self._measure(file.content.slice(span), max(room, 0))
            shares[file] = shares.get(file, 0) + size
            room -= size
            end = span.start + fitting
            kept[index] += [Span(span.start, end)] if fitting else []
            lost[index] += [Span(end, span.end)] if end < span.end else []
        if room >= 0:
            return sent
        result = [
            each._replace(spans=tuple(spans), lost=tuple(gone), reason=Reason("cut"))
            if gone
            else each
            for each, spans, gone in zip(sent, kept, lost, strict=True)
        ]
        losers = tuple(each.file for each in result if each.lost)
        overflow = Overflow(self.size, self.unit, tuple(shares.items()), losers, self.advice, when)
        overflows.append(overflow)
        return result

    def _measure(self, text: str, room: int) -> tuple[int, int]:
        """Return the size of a text, and how many of its characters fit."""
        if self.unit == "characters":
            return len(text), min(len(text), room)
        data = text.encode()
        return len(data), len(data[:room].decode(errors="ignore"))
