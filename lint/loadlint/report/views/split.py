"""A planned split, as text."""

from collections.abc import Iterator

from loadlint.fix.split import Split
from loadlint.fix.split.pages import Move
from loadlint.fix.split.source import Shortened
from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.text.phrases import and_list, count, quote, size_in, subject


def render(split: Split, style: Style) -> str:
    blocks = [list(_file(each, style)) for each in split.files]
    blocks.append(list(_totals(split, style)))
    return "\n".join("".join(defuse(line) + "\n" for line in block) for block in blocks if block)


def _file(shortened: Shortened, style: Style) -> Iterator[str]:
    file = shortened.file
    copies = f" (and its copy in {and_list(shortened.copies)})" if shortened.copies else ""
    name = style.paint(printable(file.real + copies), "bold")
    yield f"{name}: from {len(file.content.data):,} to {count(len(shortened.data), 'byte')}"
    for move in shortened.moves:
        size = size_in("bytes", file.content, [move.stretch.span])
        yield printable(f"  {size:>7,}  {_what(shortened, move)} -> {move.page}")
        if move.stretch.is_mandatory:
            warning = "some of this reads as mandatory; such text moves last"
            yield " " * 11 + style.paint(warning, "yellow")


def _what(shortened: Shortened, move: Move) -> str:
    stretch = move.stretch
    if stretch.kind == "section":
        return quote(stretch.title)
    if stretch.kind == "run":
        return and_list(map(quote, stretch.topics), 2)
    first, last = shortened.file.content.line_range(stretch.span)
    section = f", the end of {quote(stretch.title)}" if stretch.title else ""
    return f"lines {first}-{last}{section}"


def _totals(split: Split, style: Style) -> Iterator[str]:
    sentences = []
    if split.files:
        sizes = [
            size_in("bytes", each.file.content, [move.stretch.span])
            for each in split.files
            for move in each.moves
        ]
        sentences.append(
            f"{count(sum(sizes), 'byte')} in {count(len(sizes), 'page')} stop loading "
            "automatically; an agent reads a page only if it follows the link."
        )
    if split.files and split.agents and not split.remaining:
        they_fit = subject(split.agents, "then fits", "then fit")
        sentences.append(f"{they_fit} every limit, in every folder.")
    sentences += (f"Left as it is: {path}, because {why}." for path, why in split.refused.items())
    sentences += (f"Still too long: {f.path}: {f.message}." for f in split.remaining)
    for sentence in sentences:
        yield from style.wrap(printable(sentence), "", "  ")
