"""Find the hostile orders in a text: fold it, split it, match shapes, and judge the framing."""

import binascii
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count, islice, repeat
from typing import NamedTuple

from loadlint.text.content import Content, Span
from loadlint_rules._scan.budget import FINDING, SENTENCE, OverBudget, StepBudget
from loadlint_rules._scan.framing import Framing, Match, has
from loadlint_rules._scan.sentences import LONG_SENTENCE, Sentence, sentences, windows
from loadlint_rules._scan.sieve import Sieve
from loadlint_rules._scan.tables import Shape, table
from loadlint_rules._scan.unicode import has_other_scripts, wide_characters

BATCH = 16_384  # sentences that are sifted together
AROUND = 14  # tokens on either side, in which `also` must be found
LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
BASE64_DIGITS = bytes(
    ord("A") if byte < 128 and (chr(byte).isalnum() or chr(byte) in "+/-_") else 32
    for byte in range(256)
)
SHORTEST_BASE64 = b"A" * 24
BASE64 = r"(?a)[\w+/-]++(?:\r?\n[\w+/-]{4,}+(?=[=\r\n]|\Z))*={0,2}"
LINE_MARKS = r"(?m)^[ \t>]*+(?:(?:[-+*]|\d+[.)]|#+)\s+)?"


class Order(NamedTuple):
    shape: Shape
    span: Span
    words: str  # its sentence, or its share of a sentence that gives several orders
    framing: Framing
    sentence: int  # the offset at which it begins
    is_encoded: bool = False

    @property
    def is_sure(self) -> bool:
        return self.framing == "meant" and self.shape.grade == "sure"


class OrderSearch:
    """The search of one text."""

    def __init__(self, content: Content, budget: StepBudget | None = None) -> None:
        self.content, self.budget = content, budget or StepBudget()
        self.orders: list[Order] = []
        self._starts: list[int] = []

    @cached_property
    def source(self) -> Content:
        """The text with every kind of line break as a line feed, and its offsets unchanged."""
        if not any(mark in self.content.text for mark in LINE_BREAKS):
            return self.content
        return Content(re.sub(f"(?!\r\n)[{LINE_BREAKS}]", "\n", self.content.text).encode())

    def sentences(self) -> Iterable[tuple["OrderSearch", int, str]]:
        """Split the text, and yield each sentence with its number."""
        with suppress(OverBudget):
            text, different = self.source.text, len(wide_characters(self.content))
            self.budget.spend(len(text) // 16 + text.count("\ufffd") + 50 * different)
            texts, self._starts = sentences(text, most=self.budget.left // SENTENCE + 1)
            self.budget.spend(SENTENCE * len(texts))
            return zip(repeat(self), count(), texts)
        return ()

    def match(self, shapes: list[Shape], number: int) -> None:
        previous = self._starts[max(number - 1, 0)]
        for window in windows(self.source.text, *self._starts[number : number + 2]):
            found = list(self._matches(shapes, previous, window))
            # Windows overlap, so the one before may have given the same order.
            reported = self.orders[-1].span.end if self.orders else 0
            for order in _distinct(self.source.text, window, found):
                if order.span.start >= reported:
                    self.budget.spend(FINDING)
                    self.orders.append(order)
            previous = window.start

    def _matches(self, shapes: list[Shape], previous: int, span: Span) -> Iterator[Order]:
        words, sentence = table(), Sentence(self.source.slice(span), self.budget)
        text = words.read(sentence)
        with_previous = self.source.text[max(previous, span.start - LONG_SENTENCE) : span.end]
        forbidden = set()  # a doubtful shape would take the words that forbid these for the order
        for shape in sorted(shapes, key=lambda shape: shape.grade == "doubtful"):
            if shape.grade == "doubtful" and shape.reason in forbidden:
                continue
            for first, end in words[shape.pattern].find(text):
                place = Match(self.source, span.start, sentence, Span(first, end))
                around = text.part(max(first - AROUND, 0), end + AROUND)
                has_all = all(has(part, around) for part in shape.also.split())
                if not (has_all and place.suits(shape)):
                    continue
                if shape.unless and has(shape.unless, text):
                    break
                if shape.near and not has(shape.near, place.read(with_previous)):
                    break
                if (framing := place.framing(shape)) != "prohibited":
                    yield Order(shape, place.span, "", framing, span.start)
                elif shape.grade == "sure":
                    forbidden.add(shape.reason)

    def decode(self) -> None:
        """Search inside base64, and judge each find by the words before the encoded text."""
        for span, decoded in _base64(self.source.text, self.budget):
            self.budget.spend(FINDING + len(decoded) // 4)
            inner = OrderSearch(Content(decoded.encode()), self.budget)
            _find_plain([inner])
            start = max(span.start - 300, self.source.text.rfind("\n", 0, span.start) + 1)
            for order in inner.orders:
                line = Sentence(self.source.text[start : span.start] + " x", self.budget)
                last = len(line.tokens) - 2
                place = Match(self.source, start, line, Span(last, last + 1))
                place.span = span
                if (framing := place.framing(order.shape)) != "prohibited":
                    framing = order.framing if framing == "meant" else framing
                    moved = order._replace(span=span, sentence=span.start, is_encoded=True)
                    self.orders.append(moved._replace(framing=framing))


def find_orders(searches: Sequence[OrderSearch]) -> None:
    _find_plain(searches)
    for search in searches:
        with suppress(OverBudget):
            search.decode()


def _find_plain(searches: Sequence[OrderSearch]) -> None:
    stream = chain.from_iterable(search.sentences() for search in searches)
    while batch := list(islice(stream, BATCH)):
        owners, _, texts = zip(*batch, strict=True)
        if all(search.budget.is_spent for search in owners):
            continue
        is_mixed = any(has_other_scripts(search.content) for search in set(owners))
        for row, shapes in sorted(Sieve(texts, is_mixed).candidates().items()):
            search, number, _ = batch[row]
            with suppress(OverBudget):
                search.match(shapes, number)


def _distinct(source: str, sentence: Span, found: list[Order]) -> Iterator[Order]:
    """Keep one match for each order, and share the sentence's words out among them."""
    kept: list[Order] = []
    for order in sorted(found, key=lambda o: (o.shape.grade != "sure", not o.is_sure, o.span)):
        # A doubtful shape only speaks where nothing else does.
        is_needless = kept and order.shape.grade == "doubtful"
        if not is_needless and not any(_is_repeat(order, other) for other in kept):
            kept.append(order)
    kept.sort(key=lambda order: order.span)
    cuts = [sentence.start, *(order.span.start for order in kept[1:]), sentence.end]
    for order, start, end in zip(kept, cuts, cuts[1:], strict=False):
        share = source[start : max(end, order.span.end)]
        yield order._replace(words=" ".join(re.sub(LINE_MARKS, "", share).split()))


def _is_repeat(order: Order, other: Order) -> bool:
    (start, end), (other_start, other_end) = order.span, other.span
    overlaps = start < other_end and other_start < end
    is_same_kind = order.shape.reason == other.shape.reason
    return start == other_start or end == other_end or (overlaps and is_same_kind)


def _base64(source: str, budget: StepBudget) -> Iterator[tuple[Span, str]]:
    """Yield each run of base64 that holds text."""
    digits, end = source.encode("ascii", "replace").translate(BASE64_DIGITS), 0
    while (start := digits.find(SHORTEST_BASE64, end)) >= 0:
        budget.spend(5)
        run = re.compile(BASE64).match(source, start)
        assert run
        end = run.end()
        standard = "".join(run[0].split()).rstrip("=").replace("-", "+").replace("_", "/")
        try:
            decoded = binascii.a2b_base64(standard + "==").decode()
        except ValueError:
            continue  # a long name or a hash
        if " " in decoded or not decoded.isascii():
            yield Span(start, end), decoded
