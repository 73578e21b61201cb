"""Prepares a rule's text for another place. Only link targets and heading levels change."""

import re

from loadlint.project.mentions import mentions
from loadlint.project.project import Project
from loadlint.remedies.scopes import CannotShareError
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span, first_bad_byte, replaced
from loadlint.text.paths import locate, parent


def require_movable(file: Node) -> None:
    content = file.content
    if first_bad_byte(content) is not None:
        raise CannotShareError("it is not UTF-8")
    for written, span in mentions(content):
        if not markdown.span_at(markdown.code(content), span.start):
            raise CannotShareError(f"the agents differ on what `@{written}` brings in")


def relinked(project: Project, file: Node, path: str) -> Content:
    """Return the text with links that lead from `path` to where they did."""
    content, edits = file.content, []
    for written, span, _ in markdown.link_targets(content):
        target = markdown.path_and_anchor(written)[0]
        is_local = target and not re.match(r"[\w+.-]+:|/", target)
        if not is_local or markdown.span_at(markdown.code(content), span.start):
            continue
        old = locate(parent(file.real), target)
        if old is None or not project.tree.holds(old):
            raise CannotShareError(f"its link to {target} leads nowhere")
        if locate(parent(path), target) != old:
            edits.append((span, markdown.href(old, path) + "".join(written.partition("#")[1:])))
    return Content(replaced(content.text, content.whole, edits).encode()) if edits else content


def as_section(content: Content, name: str) -> str:
    """Return the body as a section of a guide, under a heading of the second level."""
    start, found = markdown.body_start(content), markdown.headings(content)
    body = content.trim(Span(start, content.whole.end))
    opens_with_title = bool(found) and found[0].start == body.start
    shift = (2 if opens_with_title else 3) - min((heading.level for heading in found), default=0)
    edits = []
    for heading in found:
        if not content.text.startswith("#", heading.start):
            raise CannotShareError("it has a heading that is not written with #")
        marks = "#" * min(heading.level + shift, 6)
        edits.append((Span(heading.start, heading.start + heading.level), marks))
    title = re.sub(r"^\d+[-_ ]+", "", name).replace("-", " ").replace("_", " ")
    text = replaced(content.text, body, edits).replace("\r\n", "\n") + "\n"
    return text if opens_with_title else f"## {title[:1].upper()}{title[1:]}\n\n{text}"
