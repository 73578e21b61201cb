"""The two lines that tie a page of `lint split` to its file: the pointer, and the page's origin."""

import re
from itertools import pairwise

from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import locate, parent

POINTER = "This section is in"
ORIGIN = "Part of the instructions in"
USUAL_FOLDER = "agent-docs"
LINK = r"\[[^\n]{1,1000}?\]\(([^\s()#]{1,1000})\)"


def origin_of(path: str, content: Content) -> str | None:
    """Return the file that a page's text was moved out of, or None if this is no such page."""
    head = content.text[:2000]
    found = re.search(rf"(?m)^{ORIGIN} {LINK}", head) if ORIGIN in head else None
    return locate(parent(path), markdown.path_and_anchor(found[1])[0]) if found else None


def pages_of(path: str, content: Content) -> list[str]:
    """Return the paths that a file's pointers lead to."""
    written = (markdown.path_and_anchor(content.slice(span))[0] for span in pointers(content))
    return [page for each in written if (page := locate(parent(path), each))]


@once
def pointers(content: Content) -> list[Span]:
    """Return the link targets that stand in for a section's text, even in a reworded pointer."""
    if POINTER not in content.text and USUAL_FOLDER not in content.text:
        return []
    found = []
    for heading, block in pairwise(markdown.blocks(content)):
        if heading.heading and block.kind == "text" and not block.container:
            for span in markdown.parsed_targets(content, block)[:1]:
                is_usual = re.search(rf"(?:^|/){USUAL_FOLDER}/[^/:]+\.md$", content.slice(span))
                is_ours = is_usual or content.text.startswith(POINTER, block.span.start)
                if is_ours and "://" not in content.slice(span):
                    found.append(span)
    return found
