"""What Claude Code takes out of a file's Markdown: `@path` imports, and top-level comments."""

import posixpath
import re
from collections.abc import Iterator
from string import punctuation

from loadlint.agents.claude.front_matter import body_start
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.plan import Delivery, Omission, Reason, When, whole, withheld
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span, once, without

TOKEN = r"(?<!\S)@((?:\\ |[^\s\\])+)"
# Paragraphs that hold nothing but import lines, among prose with no `@`, fence or HTML.
IMPORT_LINE = r"@[A-Za-z0-9./-]+[A-Za-z0-9](?:_[A-Za-z0-9./-]+)*(?:\r?\n|\Z)"
SIMPLE = rf"(?:(?:{IMPORT_LINE})*+(?:(?!\r\n)[^@<~`\n]++\n)*+(?:\r?\n|[^@<~`\n]*+\Z))*+"
ENDINGS = frozenset(
    (
        "md txt text rst adoc asciidoc org tex latex json yaml yml toml ini cfg conf config env "
        "properties xml csv html htm css scss sass less sql graphql gql proto lock log diff patch "
        "js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi pyw rb erb rake go rs java kt kts "
        "scala c cc cpp cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd php pl pm lua r dart "
        "ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile "
        "gradle sbt ejs hbs pug jade"
    ).split()
)


def _drops(file: Node) -> str:
    ending = posixpath.splitext(file.path)[1]
    is_taken = not ending or ending[1:].lower() in ENDINGS
    return "" if is_taken else f"it drops imports that end in {ending}"


@once
def _comments(content: Content) -> list[Omission]:
    if "<!--" not in content.text or not re.search(r"(?m)^\ufeff? {0,3}<!--", content.text):
        return []
    return [
        Omission(span, Reason("comment"))
        for block in markdown.blocks(content)
        if not block.container and _is_comment(content, block)
        for span in markdown.comments(content.text, block.span)
    ]


def read(file: Node, when: When) -> Delivery:
    """Deliver the text without its front matter and comments, unless that leaves it blank."""
    start = body_start(file.content)
    matter = [Omission(Span(0, start), Reason("front-matter"))] if start else []
    delivery = whole(file, when, [*matter, *_comments(file.content)])
    if any(file.content.shows(span) for span in delivery.spans):
        return delivery
    return withheld(file, when, "blank")._replace(omitted=delivery.omitted)


def _is_comment(content: Content, block: markdown.Block) -> bool:
    if block.kind != "html":
        return False
    source = content.slice(block.span)
    return source.lstrip(" >*-" if block.container else " ").startswith("<!--") and "-->" in source


@once
def mentions(content: Content) -> list[Mention]:
    text, start = content.text, body_start(content)
    if "@" not in text:
        return []
    # The usual bridge needs no parser.
    if re.compile(SIMPLE).fullmatch(text, start):
        return list(_in_run(text[start:], text, Span(start, len(text))))
    if not re.compile(r"(?<![A-Za-z0-9])(?<![\s(]`)@[\w.~/-]").search(text, start):
        return []
    found: dict[Span, Mention] = {}
    for block in markdown.blocks(content):
        if block.kind != "code" and text.find("@", *block.span) >= 0:
            for run, span in _runs(content, block):
                found |= {mention.span: mention for mention in _in_run(run, text, span)}
    return list(found.values())


def _runs(content: Content, block: markdown.Block) -> Iterator[tuple[str, Span]]:
    """Yield the runs of plain text in a block, each with the stretch of source that holds it."""
    if block.kind == "html":
        if _is_comment(content, block):
            for span in without(block.span, list(markdown.comments(content.text, block.span))):
                yield content.slice(span), span
        return
    if block.kind == "unparsed":  # any markup may begin a run, so that no import is missed
        source = content.slice(block.span)
        yield source, block.span
        yield re.sub(r"[][*~<>`)]|\b_|_\b", " ", source), block.span
        return
    if block.container == "list_item":  # searched as written too, code spans and all
        yield content.slice(block.span), block.span
    for span, tokens in markdown.inline_tokens(content.text, block.span, "@"):
        run = ""
        for token in tokens:
            if token.type == "text":
                run += token.content
            elif token.type == "text_special" and not _is_escape(token.markup):
                run += token.markup
            else:
                yield run, span
                run = ""
        yield run, span


def _is_escape(markup: str) -> bool:
    return len(markup) == 2 and markup[0] == "\\" and markup[1] in punctuation


def _in_run(run: str, text: str, span: Span) -> Iterator[Mention]:
    position = span.start
    for token in re.finditer(TOKEN, run):
        path = token[1].partition("#")[0].replace("\\ ", " ")
        if (bare := path.rstrip(".,:;!?)]}")).lower().endswith(".md"):
            path = bare
        if re.match(r"~/|/.|[A-Za-z0-9._-]", path):
            at = text.find(token[0], position, span.end)
            position = at + len(token[0]) if at >= 0 else position
            yield Mention(path, Span(at, position) if at >= 0 else span)


IMPORTS = Imports(mentions, hops=4, from_target=True, beyond="needs-approval", drops=_drops)
