import re
from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span
from loadlint.text.paths import locate, name_of, parent, relative
from loadlint.text.phrases import folder_name
from loadlint.text.split_pages import pointers
from loadlint_rules._references import PLACEHOLDER, is_accounted_for, namesake, readings

SUMMARY = "A Markdown link leads to a path that is neither tracked nor ignored"
SEVERITY = "warning"


def check(project: Project) -> Iterator[Problem]:
    for file in (*project.texts, *project.split_pages):
        seen: set[str] = set()
        # The parser confirms only the few candidates that look stale.
        for written, span, is_inline in markdown.link_targets(file.content):
            path = _local_path(written) if span.start < markdown.PARSED else None
            if not path or path in seen or not _is_stale(project, file, path):
                continue
            if _is_link(file.content, span, is_inline) and not _is_sample(file, span):
                seen.add(path)
                yield _problem(project, file, span, path)


def _local_path(written: str) -> str | None:
    written = written.removeprefix("mdc:")  # Cursor's own links
    if re.match(r"[A-Za-z][\w+.-]*:(?!\d+(?!://))|//|#|~|@|www\.", written):
        return None
    path = re.sub(r":\d[\d:-]*$", "", markdown.path_and_anchor(written)[0])
    # A bare word, as in [text](url), is a placeholder. A rooted one is a page of some site.
    has_ending = "." in name_of(path)
    is_path = has_ending or ("/" in path and not path.startswith("/"))
    return path if is_path and not re.search(PLACEHOLDER, path) else None


def _is_stale(project: Project, file: Node, path: str) -> bool:
    leaves = not path.startswith("/") and locate(parent(file.real), path) is None
    return not leaves and not is_accounted_for(project, readings(file, path))


def _is_link(content: Content, span: Span, is_inline: bool) -> bool:
    if is_inline:
        return markdown.is_parsed_target(content, span) and not markdown.span_at(
            pointers(content), span.start
        )
    return not markdown.block_at(content, span.start) and span.start >= markdown.body_start(content)


def _is_sample(file: Node, span: Span) -> bool:
    """Return True if the link's line starts with "Example:"."""
    line = file.content.line_span(file.content.line_of(span.start))
    opening = re.compile(r"(?i)\W{0,20}(?:for )?example\W{0,3}[:,]")
    return bool(opening.match(file.content.text, *line))


def _problem(project: Project, file: Node, span: Span, path: str) -> Problem:
    remedy = for_many = "point the link at what replaced its file, or else remove it"
    if moved := namesake(project, path):
        is_rooted = file.content.slice(span).startswith("mdc:")
        remedy = f"point the link at {moved if is_rooted else relative(moved, parent(file.real))}"
        remedy += ", which has that name"
        for_many = f"point each link at the file of its name in {folder_name(parent(moved))}"
    return Problem(
        file,
        span,
        f"agents cannot follow this link: {path} is not in the repository",
        remedy,
        project.readers(file),
        matched=path,
        group=Group.sharing(for_many),
        certain=True,
    )
