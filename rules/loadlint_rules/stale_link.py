import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from loadlint.project.project import Project
from loadlint.remedies.remedy import FIX
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span
from loadlint.text.paths import MARKDOWN_ENDINGS, join, locate, name_of, parent, relative, upwards
from loadlint.text.phrases import count
from loadlint.text.split_pages import pointers
from loadlint_rules._references.context import fence_at, is_stated
from loadlint_rules._references.fate import fate_of
from loadlint_rules._references.places import PLACEHOLDER, Text, is_made_later, readings, texts
from loadlint_rules._references.renaming import Stale, with_fix

SUMMARY = "A Markdown link leads to a path that is neither tracked nor ignored"
SEVERITY = "warning"

BY_HAND = "point the link at what replaced its file, or else remove it"


def check(project: Project) -> Iterator[Problem]:
    found = [(text, _dead_links(project, text)) for text in texts(project)]
    if wanted := {p for text, dead in found for path in dead for p in readings(text.file, path)}:
        project.tree.history().removals(wanted)  # one search serves them all
    for text, dead in found:
        stale = (_stale(project, text, path, spans) for path, spans in dead.items())
        yield from with_fix(text.file, "links", list(filter(None, stale)))
    yield from _behind_symbolic_links(project)


def _local_links(content: Content) -> Iterator[tuple[str, Span, bool]]:
    for written, span, is_inline in markdown.link_targets(content):
        if span.start < markdown.PARSED and (path := _local_path(written)):
            yield path, span, is_inline


def _local_path(written: str) -> str | None:
    written = written.removeprefix("mdc:")  # Cursor's own links
    if re.match(r"[A-Za-z][\w+.-]*:(?!\d+(?!://))|//|#|~|@|www\.", written):
        return None
    path = re.sub(r":\d[\d:-]*$", "", markdown.path_and_anchor(written)[0])
    # A bare word, as in [text](url), is a placeholder. A rooted one is a page of some site.
    has_ending = "." in name_of(path)
    is_path = has_ending or ("/" in path and not path.startswith("/"))
    return path if is_path and not re.search(PLACEHOLDER, path) else None


def _dead_links(project: Project, text: Text) -> dict[str, list[Span]]:
    file, found = text.file, defaultdict(list)
    is_link = _looks_like_link if text.is_skill else _is_link
    # The parser confirms only the few candidates that look dead.
    for path, span, is_inline in _local_links(file.content):
        is_dead = path in found or _is_dead(project, file, path)
        if is_dead and is_link(file.content, span, is_inline) and not _is_sample(file, span):
            found[path].append(span)
    return found


def _is_dead(project: Project, file: Node, path: str) -> bool:
    leaves = not path.startswith("/") and locate(parent(file.real), path) is None
    places = readings(file, path)
    is_there = leaves or any(map(project.tree.holds, places))
    return not is_there and not any(is_made_later(project, place) for place in places)


def _is_link(content: Content, span: Span, is_inline: bool) -> bool:
    if not is_inline:
        is_in_body = span.start >= markdown.body_start(content)
        return is_in_body and not markdown.block_at(content, span.start)
    is_pointer = markdown.span_at(pointers(content), span.start)  # `missing-page` reports those
    return markdown.is_parsed_target(content, span) and not is_pointer


def _looks_like_link(content: Content, span: Span, is_inline: bool) -> bool:
    """Skills hold megabytes of text with many dead links, and the parser takes seconds for each."""
    line = content.line_span(content.line_of(span.start))
    before = content.text[max(line.start, span.start - 500) : span.start]
    is_labelled = not is_inline or re.search(r"(?<![\w\]\\])\[[^][]*\]\(<?\Z", before)
    return bool(is_labelled) and before.count("`") % 2 == 0 and not fence_at(content, span.start)


def _is_sample(file: Node, span: Span) -> bool:
    """Return True if the link's line starts with "Example:", or quotes it after "e.g."."""
    line = file.content.line_span(file.content.line_of(span.start))
    opening = re.compile(r"(?i)\W{0,20}(?:for )?example\W{0,3}[:,]")
    before = file.content.text[max(line.start, span.start - 300) : span.start]
    return bool(opening.match(file.content.text, *line) or re.search(r'e\.g\.,? "[^"]*\Z', before))


def _stale(project: Project, text: Text, path: str, spans: list[Span]) -> Stale | None:
    file, places = text.file, readings(text.file, path)
    fates = ((place, fate_of(project, place)) for place in places)
    place, fate = next((pair for pair in fates if pair[1]), ("", None))
    # A skill often shows the links that it has the agent write.
    if text.is_skill and not fate:
        is_page = path.endswith(MARKDOWN_ENDINGS) or any(
            project.tree.holds(parent(p)) for p in places
        )
        if not is_page or not is_stated(file.content, spans[0]):
            return None
    fault = fate.words if fate else "is not in the repository"
    problem = Problem(
        file,
        spans[0],
        f"agents cannot follow this link: {path} {fault}",
        BY_HAND,
        text.readers,
        matched=path,
        group=Group.sharing(BY_HAND),
        certain=True,
    )
    if fate and fate.successor and fate.is_same_thing:
        lead = re.match(r"(?:\./(?!\.)|/)?", path)
        new = markdown.href(fate.successor, join(places[place], "x")) + "/" * path.endswith("/")
        new = new if new.startswith("../") or not lead else lead[0] + new
        changes = [each for span in spans for each in _retargeted(file.content, span, path, new)]
        return Stale(problem._replace(help=f"{FIX} point the link at {new}"), changes)
    if right := _in_other_case(project, next(iter(places), "")):
        problem = problem._replace(
            help=f"write {relative(right, parent(file.real))}, in that letter case"
        )
    return Stale(problem)


def _retargeted(content: Content, span: Span, old: str, new: str) -> Iterator[tuple[Span, str]]:
    """Yield a link's new target, and its new label if the label spells the old path."""
    written = content.slice(span)
    start = span.start + len(written) - len(written.removeprefix("mdc:"))
    rest = re.search(r"(?::\d[\d:-]*)?(?:[#?].*)?$", written)
    yield Span(start, span.start + (rest.start() if rest else len(written))), new
    label = re.compile(r"\[[`*]*([^][`*\s]+)[`*]*\]\(<?\Z").search(
        content.text, max(span.start - 300, 0), span.start
    )
    if label and label[1] in (old, old.lstrip("./"), name_of(old)):
        spellings = {name_of(old): name_of(new), old.lstrip("./"): new.lstrip("./"), old: new}
        yield Span(*label.span(1)), unquote(spellings[label[1]])


def _in_other_case(project: Project, path: str) -> str | None:
    alike = project.tree.paths_by_name.get(name_of(path).lower(), ())
    return next((each for each in alike if each.lower() == path.lower()), None)


def _behind_symbolic_links(project: Project) -> Iterator[Problem]:
    """Find the links that work beside the real file, but not where an agent reads it."""
    done = set()
    for link in project.candidates:
        if not link.is_file or parent(link.path) == parent(link.real) or link.real in done:
            continue
        broken = [
            (span, target)
            for path, span, is_inline in _local_links(link.content)
            if (target := _lost_behind(project, link, path, span))
            and _is_link(link.content, span, is_inline)
        ]
        if broken and (readers := project.readers(link)):
            done.add(link.real)
            links = f"{count(len(broken), 'link')} of this file" if broken[1:] else "this link"
            yield Problem(
                link,
                broken[0][0],
                f"agents that read {link.path} cannot follow {links}: they count from its folder",
                f"write the path from the root, as in /{broken[0][1]}",
                readers,
                (Related(link.path, 1, "this symbolic link stands in another folder"),),
                matched=link.path,
                loss=len(broken),
                certain=True,
            )


def _lost_behind(project: Project, link: Node, path: str, span: Span) -> str | None:
    """Return the target of a link, unless it or its label also works from the other folder."""
    target = locate(parent(link.real), path)
    if not target or not project.tree.holds(target) or link.link is None:
        return None
    seen = (locate(folder, path) for folder in upwards(parent(link.path)))
    label = link.content.text[max(span.start - 300, 0) : span.start].rpartition("[")[2]
    is_found = any(each is not None and project.tree.holds(each) for each in seen)
    return None if is_found or target in label.replace("\\", "") else target
