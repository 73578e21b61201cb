import re
from collections.abc import Iterator
from functools import cache, partial

from loadlint.project.project import Project
from loadlint.rule import Problem
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Span
from loadlint.text.paths import name_of
from loadlint.text.settings import read_json
from loadlint_rules._references import PLACEHOLDER, is_accounted_for, readings

SUMMARY = "A backticked path, or an npm, make or just target, does not exist"
SEVERITY = None

PATH = r"`((?:[\w.@+-]+/)+(?:[\w.@+-]*\.[A-Za-z]\w{0,9})?)(?::\d[\d:-]*|::[\w:]+|#[\w-]+)?`"
COMMAND = r"(?m)(?:`|^[ \t]*(?:\$ )?|&& )(npm run|make|just) ([A-Za-z][\w:.-]*\w)(?=[\s`])"
HEDGE = (
    r"(?i)\b(?:e\.g|examples?|such as|creates?|created|add|new|generate[sd]?|never|not|no|don't|"
    r"removed?|deleted?|deprecated|renamed|moved|instead|if|optional|todo|planned|will)\b"
)
MANIFESTS = {
    "npm run": ("package.json",),
    "make": ("makefile", "gnumakefile"),
    "just": ("justfile", ".justfile"),
}


def check(project: Project) -> Iterator[Problem]:
    targets = cache(partial(_targets, project))
    for file in (*project.texts, *project.split_pages):
        content, seen = file.content, set()
        for match in re.finditer(PATH, content.text):
            is_stale = match[1] not in seen and _is_stale(project, file, match[1])
            if is_stale and _is_stated(file, match, fenced=False):
                seen.add(match[1])
                yield _problem(project, file, Span(*match.span(1)), "is not in the repository")
        for match in re.finditer(COMMAND, content.text):
            tool, name = match.groups()
            if (known := targets(tool)) is None or name in known or (tool, name) in seen:
                continue
            if not re.search(PLACEHOLDER, name) and _is_stated(file, match, fenced=True):
                seen.add((tool, name))
                fault = f"is in no {MANIFESTS[tool][0]} of the repository"
                yield _problem(project, file, Span(match.start(1), match.end(2)), fault)


def _problem(project: Project, file: Node, span: Span, fault: str) -> Problem:
    written, readers = file.content.slice(span), project.readers(file)
    message = f"`{written}` {fault}"
    remedy = "write the name that replaced it, or else remove the instruction"
    return Problem(file, span, message, remedy, readers, matched=written, certain=True)


def _is_stale(project: Project, file: Node, written: str) -> bool:
    bare = written.removeprefix("./").rstrip("/")
    if "/" not in bare or bare.startswith("..") or re.search(PLACEHOLDER, bare):
        return False
    # A path whose first folder is unknown belongs to some other tree.
    tops = map(project.tree.look, readings(file, bare.partition("/")[0]))
    has_top = any(top.kind == "folder" for top in tops)
    if not has_top or is_accounted_for(project, readings(file, bare)):
        return False
    namesakes = project.tree.paths_by_name.get(name_of(bare).lower(), ())
    return not any(path.endswith("/" + bare) for path in namesakes)


def _is_stated(file: Node, match: re.Match[str], *, fenced: bool) -> bool:
    """Return True if the match is in code, on a line that states it as a fact."""
    content, at = file.content, match.start(1)
    block = markdown.block_at(content, at)
    is_in_block = block and block.kind == "code"
    if not markdown.span_at(markdown.code(content), at) or (is_in_block and not fenced):
        return False
    start, end = content.line_span(content.line_of(at))
    before = content.text[max(start, at - 300) : at]
    return not re.search(HEDGE, before + content.text[match.end() : min(end, at + 300)])


def _targets(project: Project, tool: str) -> set[str] | None:
    """Return the names in every manifest, or None where they cannot all be known."""
    paths = [path for name in MANIFESTS[tool] for path in project.tree.paths_by_name.get(name, ())]
    contents = [project.tree.look(path).content for path in paths]
    if not contents:
        return None
    if tool == "npm run":
        tables = (read_json(content).get("scripts") for content in contents)
        return {name for table in tables if isinstance(table, dict) for name in table}
    text = "\n".join(content.text for content in contents)
    if re.search(r"(?m)^(?:-?include |import[ ?]|mod[ ?]|[\w-]*%[\w-]*:)", text):
        return None
    heads = re.findall(r"(?m)^(?:alias |@)?([\w][^:\n]*):", text)
    return {word for head in heads for word in head.split()}
