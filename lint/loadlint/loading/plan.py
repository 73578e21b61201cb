"""The plan that an agent's model predicts for one launch, and functions that make its entries."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from loadlint.errors import Severity
from loadlint.snapshot.node import Node
from loadlint.text.content import BOM, Span, without
from loadlint.text.markdown import body_start
from loadlint.text.paths import below, inside
from loadlint.text.tokens import tokens

When = Literal["start-up", "on-read", "on-request"]
Unit = Literal["bytes", "characters"]
Cause = Literal[
    "cut",
    "blocked",  # by the agent's own scanner
    "blank",
    "hidden",  # another file wins
    "switched-off",  # another file turns this kind of file off, and a bridge would bring it back
    "duplicate",
    "waiting",  # for a read that its scope matches, or for a request
    "outranked",  # a fallback, which is seldom meant as instructions
    "not-a-file",
    "link",  # the agent will not follow it, or drops more on account of it
    "encoding",
    "front-matter",
    "comment",
    "import",  # the words are taken for one
    "setting",
    "place",  # the agent does not look there, or not from this launch
]
# The causes that are reported under their own name. Any other makes a file "skipped".
FATES = frozenset({"cut", "blocked", "blank", "hidden", "switched-off", "duplicate", "waiting"})
ImportResult = Literal[
    "loaded",
    "missing",
    "eaten",  # missing, and the agent removes the words from the text
    "too-deep",
    "dropped",
    "outside",
    "needs-approval",
]


class Launch(NamedTuple):
    """A start of an agent in one folder, and the files that it reads afterwards."""

    folder: str = ""
    # "pkg/" stands for some file in pkg that matches no scope.
    reads: tuple[str, ...] = ()


class Reason(NamedTuple):
    """Why text does not arrive."""

    cause: Cause
    detail: str = ""  # a clause, where the cause and the file to blame do not say it all
    by: Node | None = None  # the file to blame, or the one that this repeats
    help: str = ""  # one action that ends a loss which nobody meant; it makes the loss a finding
    at: Span | None = None  # the words to blame
    max_severity: Severity = "error"  # a note where sources disagree


class Omission(NamedTuple):
    """Text that the agent leaves out of a file which it sends."""

    span: Span
    reason: Reason


class Trigger(NamedTuple):
    """Words that made an agent's own scanner withhold a file."""

    name: str
    span: Span


class Delivery(NamedTuple):
    """What an agent receives of one file, and why any of it is missing."""

    file: Node
    spans: tuple[Span, ...] = ()  # the source text that arrives
    when: When = "start-up"
    reason: Reason | None = None  # None when it loads
    importer: Node | None = None
    replaces: Span | None = None  # the importer's words, where this stands in their place
    lost: tuple[Span, ...] = ()  # to a limit
    omitted: tuple[Omission, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    inert_imports: bool = False  # `@path` lines arrive as plain text

    @property
    def fate(self) -> str:
        if not self.reason:
            return "loaded"
        return self.reason.cause if self.reason.cause in FATES else "skipped"

    @property
    def by(self) -> Node | None:
        return self.reason.by if self.reason else None

    @property
    def arrives_at_startup(self) -> bool:
        return bool(self.spans) and self.when == "start-up"

    @property
    def tokens(self) -> int:
        return tokens(self.file.content, self.spans)

    @property
    def lost_text(self) -> tuple[Span, ...]:
        """The text that a limit cuts off, without the white space at its ends."""
        content = self.file.content
        return tuple(content.trim(span) for span in self.lost if content.shows(span))


class Overflow(NamedTuple):
    """A limit that was exceeded, and the files that count against it."""

    limit: int
    unit: Unit
    shares: tuple[tuple[Node, int], ...]  # what each file asks of the limit, in prompt order
    losers: tuple[Node, ...]  # the files that lose text, in prompt order
    advice: str = ""  # how to raise the limit, and what was assumed about it
    when: When = "start-up"

    @property
    def excess(self) -> int:
        return sum(size for _, size in self.shares) - self.limit


class Import(NamedTuple):
    host: Node
    span: Span
    written: str
    target: str | None  # None when it leaves the project
    outcome: ImportResult
    detail: str = ""


class Budget(NamedTuple):
    used: int
    limit: int
    unit: Unit


class ScopeTest(NamedTuple):
    """A test of whether a read wakes a scoped rule."""

    globs: Sequence[str]
    base: str  # the folder from which they count
    matcher: Callable[[str], bool]

    def __call__(self, path: str) -> bool:
        return inside(path, self.base) and self.matcher(below(path, self.base))


class PlanSegment:
    """A stretch of a plan. Launches that meet the same files in the same way share one."""

    def __init__(
        self, deliveries: Iterable[Delivery] = (), overflows: Iterable[Overflow] = ()
    ) -> None:
        self.deliveries = list(deliveries)  # those that arrive are in prompt order
        self.overflows = list(overflows)
        self.imports: list[Import] = []
        self.waiting: list[tuple[Delivery, ScopeTest]] = []
        self.sent: dict[Hashable, Node] = {}  # keyed by what the agent counts as a repeat
        self.asked: set[Hashable] = set()  # the keys that `first` has looked up

    @cached_property
    def tokens(self) -> Counter[When]:
        """The tokens that arrive at each time. Ask only once the segment is complete."""
        totals: Counter[When] = Counter()
        for each in self.deliveries:
            totals[each.when] += each.tokens
        return totals

    def first(self, key: Hashable) -> Node | None:
        """Return the file that was sent under a key, in this segment or before it."""
        self.asked.add(key)
        return self.sent.get(key)


class Plan(NamedTuple):
    """Everything that becomes of the instruction files in one launch."""

    segments: Sequence[PlanSegment] = ()
    budget: Budget | None = None
    assumptions: Sequence[str] = ()
    failure: str = ""  # why the agent refuses to start
    render: Callable[[], str] | None = None  # where the prompt is more than the spans in order

    @property
    def deliveries(self) -> list[Delivery]:
        """All deliveries. A file passed over at start-up may appear again, for a read."""
        return [delivery for segment in self.segments for delivery in segment.deliveries]

    @property
    def overflows(self) -> list[Overflow]:
        return [overflow for segment in self.segments for overflow in segment.overflows]

    def prompt(self) -> str:
        return self.render() if self.render else _joined(self.deliveries)


def in_prompt_order(deliveries: Sequence[Delivery]) -> Iterator[tuple[int, Span]]:
    """Yield each span with its delivery's index, and an import in the place of its words."""
    unfinished: list[tuple[int, list[Span]]] = []  # a file and its importers, with what is left
    for index, delivery in enumerate(deliveries):
        place = delivery.replaces
        while unfinished:
            host, rest = unfinished[-1]
            holds_place = place and deliveries[host].file == delivery.importer
            while rest and not (place and holds_place and rest[-1].end > place.start):
                yield host, rest.pop()
            if holds_place:
                break
            unfinished.pop()
        if delivery.spans:
            unfinished.append((index, list(reversed(delivery.spans))))
    yield from ((host, span) for host, rest in unfinished[::-1] for span in rest[::-1])


def _joined(deliveries: Sequence[Delivery]) -> str:
    pieces: list[str] = []
    newest = -1
    for index, span in in_prompt_order(deliveries):
        if index > newest and pieces:
            pieces.append("\n\n")
        newest = max(newest, index)
        pieces.append(deliveries[index].file.content.slice(span))
    return "".join(pieces)


def withheld(
    file: Node, when: When, cause: Cause, detail: str = "", by: Node | None = None
) -> Delivery:
    return Delivery(file, when=when, reason=Reason(cause, detail, by))


def dropped(
    file: Node, when: When, cause: Cause, detail: str, help: str, at: Span | None = None
) -> Delivery:
    """Record a loss that nobody meant, with the action that ends it."""
    return Delivery(file, when=when, reason=Reason(cause, detail, help=help, at=at))


def namesake_of(winner: Node, rule: Node, when: When) -> Delivery:
    """Record a rule that another one of its name hides."""
    remedy = "merge the two rules, or give this one another name"
    return Delivery(rule, when=when, reason=Reason("hidden", by=winner, help=remedy))


def on_request(file: Node, what: str) -> Delivery:
    return withheld(file, "on-request", "waiting", what)


def whole(file: Node, when: When = "start-up", omitted: Sequence[Omission] = ()) -> Delivery:
    """Deliver a file without the omissions, which must be sorted. Withhold a blank file."""
    if file.content.blank:
        return withheld(file, when, "blank")
    spans = without(file.content.whole, [omission.span for omission in omitted])
    return Delivery(file, spans or (Span(0, 0),), when, omitted=tuple(omitted))


def body_of(file: Node, when: When, omitted: Sequence[Omission] = ()) -> Delivery:
    """Deliver a file without its front matter."""
    start = body_start(file.content)
    matter = [Omission(Span(0, start), Reason("front-matter"))] if start else []
    return whole(file, when, [*matter, *omitted])


def without_head(file: Node, when: When, end: int, has_keys: bool) -> Delivery:
    """Deliver the text after `end`. The agent takes the rest for front matter, rightly or not."""
    content, head = file.content, Span(0, end)
    is_meant = content.text.startswith("---", content.trim(head).start) and has_keys
    reason = Reason("front-matter")
    if not is_meant and content.slice(head).strip(f"{BOM}- \t\r\n"):
        reason = Reason(
            "front-matter",
            "it takes the first two --- lines for the bounds of front matter",
            help="start the file with real front matter: a `description:` between two --- lines",
        )
    return whole(file, when, [Omission(head, reason)])


def unusable(file: Node, when: When = "start-up") -> Delivery:
    """Record a name that exists but leads to no regular file."""
    details = {
        "folder": "it is a folder",
        "loop": "the link loops",
        "absolute": "the link is absolute, so loadlint does not follow it",
        "outside": "the link leaves the project, so loadlint does not follow it",
        "unknown": "it lies in a submodule, which loadlint does not read",
    }
    return withheld(file, when, "not-a-file", details.get(file.kind, "the link dangles"))
