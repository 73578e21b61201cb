"""The sections of a file, as the Markdown parser sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from loadlint.text import markdown
from loadlint.text.content import Content, Span

RULER = r"\n[ \t\r]*\n(?:[-*_] ?){3,}\Z"
# After the pointer, any other line would join its paragraph, or underline it.
CLEAN_END = r"[^\n]*(?:\Z|\n(?:[ \t\r]*(?:\n|\Z)| {0,3}#))"


@dataclass(eq=False)
class Section:
    """A heading with all that stands under it. A file's title and preamble have no parent."""

    title: str
    level: int
    heading: Span
    parent: "Section | None"
    end: int
    children: list["Section"] = field(default_factory=list)

    @property
    def own_text(self) -> Span:
        """The text between the heading and the first subsection."""
        return Span(self.heading.end, self.children[0].heading.start if self.children else self.end)

    def descendants(self) -> Iterator["Section"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def ancestors(self) -> list["Section"]:
        """Return the sections around this one, the outermost first, without the whole file."""
        return [*self.parent.ancestors(), self.parent] if self.parent and self.parent.parent else []


def outline(content: Content) -> Section:
    """Return the whole file as one section, which holds the others."""
    start, end = markdown.body_start(content), len(content.text)
    found = [(b.heading, b.span) for b in markdown.blocks(content) if b.heading and not b.container]
    whole = Section("", 0, Span(start, start), None, end)
    if found and (found[0][0].level == 1 or all(h.level > found[0][0].level for h, _ in found[1:])):
        whole.heading = found.pop(0)[1]  # the title
    around = whole
    for heading, span in found:
        while around.parent and around.level >= heading.level:
            around.end, around = span.start, around.parent
        around.children.append(
            Section(markdown.plain(heading.title), heading.level, span, around, end)
        )
        around = around.children[-1]
    return whole


def body_of(content: Content, section: Section) -> Span | None:
    """Return the lines that a pointer would replace, without the ending of the last."""
    start, end = content.trim(Span(section.heading.end, section.end))
    ruler = re.compile(RULER).search(content.text, max(start, end - 200), end)
    if ruler and not markdown.block_at(content, end - 1):  # it is no part of a fence
        end = content.trim(Span(start, ruler.start())).end
    if start >= end or not re.compile(CLEAN_END).match(content.text, end):
        return None
    first, last = content.line_range(Span(start, end))
    span = Span(content.line_span(first).start, content.line_span(last).end)
    return span if section.heading.end <= span.start and span.end <= section.end else None
