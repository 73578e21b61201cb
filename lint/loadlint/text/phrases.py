"""The phrases that findings and views share."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from loadlint.text.content import Content, Span, length
from loadlint.text.markdown import headings

WORTH_NAMING = 400  # characters at the end of a section


class Titled(Protocol):
    @property
    def title(self) -> str: ...


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun.removesuffix('s')}{'' if number == 1 else 's'}"


def and_list(items: Iterable[str], limit: int = 3) -> str:
    words = list(items)
    if len(words) > limit + 1:
        words[limit:] = [f"{len(words) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def subject(agents: Sequence[Titled], singular: str, plural: str) -> str:
    """Start a sentence with the agents and the verb form that fits them."""
    titles = list(dict.fromkeys(agent.title for agent in agents))
    return f"{and_list(titles, 7)} {singular if len(titles) == 1 else plural}"


def folder_name(folder: str) -> str:
    return folder + "/" if folder else "the root"


def launched_in(folders: Iterable[str]) -> str:
    first, *rest = dict.fromkeys(folders)
    more = f" or {count(len(rest), 'other folder')}" if rest else ""
    return f"when launched in {folder_name(first)}{more}"


def quote(text: str, limit: int = 60) -> str:
    words = " ".join(text[: limit * 20].split())
    return f'"{words}"' if len(words) <= limit else f'"{words[: limit - 3]}..."'


def line_ranges(content: Content, spans: Sequence[Span]) -> list[tuple[int, int]]:
    return [content.line_range(span) for span in spans]


def lost_headings(content: Content, spans: Sequence[Span]) -> list[str]:
    found = headings(content)
    return [h.title for h in found if any(start <= h.start < end for start, end in spans)]


def describe_lines(content: Content, spans: Sequence[Span]) -> str:
    """Return, for example, `lines 412-470 ("Cassettes", "Snapshots")`."""
    ranges = line_ranges(content, spans)
    numbers = and_list(f"{first}-{last}" if last > first else str(first) for first, last in ranges)
    noun = "line" if numbers.isdigit() else "lines"
    lost = [quote(title, 40) for title in lost_headings(content, spans)]
    above = [h for h in headings(content) if h.start < spans[0].start] if spans else []
    if above and not lost:
        lost = [f"under {quote(above[-1].title, 40)}"]
    elif above and _section_end(content, spans[0]) - spans[0].start > WORTH_NAMING:
        lost.insert(0, f"the end of {quote(above[-1].title, 40)}")
    titles = ", ".join(lost if len(lost) <= 3 else [*lost[:2], "...", lost[-1]])
    return f"{noun} {numbers} ({titles})" if titles else f"{noun} {numbers}"


def _section_end(content: Content, span: Span) -> int:
    """Return where the span leaves the section in which it begins."""
    return min([span.end, *(h.start for h in headings(content) if h.start >= span.start)])


def weight(content: Content, spans: Iterable[Span]) -> int:
    """Count the characters that are not white space, which no wrapping or line ending changes."""
    text, step = content.text, 1 << 16  # the words of a large file would fill the memory
    pieces = (text[at : min(at + step, end)] for top, end in spans for at in range(top, end, step))
    return sum(sum(map(len, piece.split())) for piece in pieces)


def size_in(unit: str, content: Content, spans: Sequence[Span]) -> int:
    if unit == "characters":
        return length(spans)
    # U+FFFD stands for a byte that was not UTF-8.
    return sum(len(content.slice(span).replace("\ufffd", "?").encode()) for span in spans)
