"""Finds, by their paths, the files that enter a tool's prompt but that no model here loads."""

import re
from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.loading.environment import Environment
from loadlint.project.generated import is_source
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import PROSE_ENDINGS, join, locate, name_of, parent, upwards
from loadlint.text.settings import read_jsonc

STRUCTURED = (".toml", ".json", ".jsonc", ".yaml", ".yml")
# The subfolders of a tool's folder or of a plugin whose files go into a prompt.
KINDS = (
    r"(?:commands?|(?:sub|micro)?agents?|droids|output-styles|prompts?|workflows|rules(?:-[\w-]+)?"
    r"|steering|(?:chat)?modes?|instructions|skills?|recipes|checks|guidelines|memories"
    r"|agent-memory|references?)"
)
# Tools that have no model here.
OTHER_TOOLS = {
    *".agent .agents .ai .aiassistant .amazonq .augment .codebuddy .devin .factory .goose".split(),
    *".idx .junie .openhands .qoder .roo .trae .windsurf .zencoder".split(),
}
LONE_FILES = (
    r"(?:\.\w*rules(?:-[\w-]+)?|\.goosehints|\.augment-guidelines|\.roomodes|replit\.md"
    r"|(?:AGENT|AGENTS\.\w+|CRUSH|REVIEW|WARP)\.md|[^/]+\.(?:prompt|agent|chatmode)\.md"
    r"|\.github/[^/]*instructions\.md)"
)
MANIFESTS = r"(?:\.\w+-plugin/(?:plugin|marketplace)|(?:gemini|qwen)-extension)\.json"
PLACES = re.compile(
    rf"/(?:(?P<manifest>{MANIFESTS})$|(?P<lone>{LONE_FILES})$"
    rf"|(?P<tool>\.[^/]+)/(?:(?P<kind>{KINDS})(?:/|$)|[^/]+$))"
)
# A key whose value a tool sends to its model, with that value.
STRING = r'"""(?s:.*?)"""|' r"'''(?s:.*?)'''|" r'"[^"\n]*"|' r"'[^'\n]*'"
PROMPT_VALUE = (
    r"(?i)(?:instructions?|prompt|template|description|message|definition|rules?|use|context)"
    rf"""["']?\s*+[:=]\s*+(?:{STRING}|\[(?:[\s,]*+(?:{STRING}))*+)"""
)
ESCAPES = {"n": "\u2028", "r": " ", "t": " ", '"': "\u201d", "/": "/", "\\": "\\"}


def prompt_files(environment: Environment) -> Iterator[tuple[Node, bool]]:
    """Yield each file, and whether it holds settings of which only some values are prompts."""
    tools = _tool_folders()
    for path in environment.tree.eager:
        if "." in parent(path) and is_source(path):
            yield from _with_endings(environment, path, PROSE_ENDINGS)
        for place in PLACES.finditer("/" + path):
            is_known = place["tool"] in tools
            if place["manifest"]:
                yield from _plugin(environment, path)
            elif place["lone"]:
                yield environment.look(path), False
            elif place["kind"]:
                endings = PROSE_ENDINGS + STRUCTURED if is_known else PROSE_ENDINGS
                yield from _with_endings(environment, path, endings)
            elif is_known and name_of(path).lower() != "readme.md":
                yield from _with_endings(environment, path, PROSE_ENDINGS)
                if path.endswith(STRUCTURED):
                    yield environment.look(path), path.endswith(STRUCTURED[:3])


def requested_files(environment: Environment) -> Iterator[Node]:
    """Yield the commands, prompts and rules in the folders of tools that are known by name."""
    tools = _tool_folders() | {".github"}
    for path in environment.tree.eager:
        for place in PLACES.finditer("/" + path):
            is_prompt = place["lone"] or (place["kind"] and place["tool"] in tools)
            if is_prompt and name_of(path).lower() != "readme.md":
                endings = ("",) if place["lone"] else (*PROSE_ENDINGS, ".toml")
                yield from (file for file, _ in _with_endings(environment, path, endings))


def _tool_folders() -> set[str]:
    tools = {folder for agent in all_agents() for folder in agent.folders} | OTHER_TOOLS
    return tools | {name.split("/")[0] for agent in all_agents() for name in agent.settings.files}


def _with_endings(
    environment: Environment, path: str, endings: tuple[str, ...]
) -> Iterator[tuple[Node, bool]]:
    """Yield the file, or the files below a folder or a link to one."""
    entry = environment.tree.entry(path)
    if entry and entry.kind == "file" and not path.lower().endswith(endings):
        return  # spares reading scripts and pictures
    top = environment.look(path)
    for file in environment.walk(path) if top.kind == "folder" else [top]:
        if file.path.lower().endswith(endings) or file.is_out_of_sight:
            yield file, False


def _plugin(environment: Environment, path: str) -> Iterator[tuple[Node, bool]]:
    manifest = environment.look(path)
    yield manifest, True
    top = parent(parent(path)) if "-plugin/" in path[-30:] else parent(path)
    roots = {top}
    for key, written in _strings(read_jsonc(manifest.content).value):
        is_path = written.startswith("./") or written.endswith(".md")
        named = locate(top, written) if is_path else None
        if named is not None and key == "source":
            roots.add(named)
        elif named:
            yield from _with_endings(environment, named, PROSE_ENDINGS)
    for root in sorted(roots):
        yield from ((file, True) for file in environment.present(root, ["hooks/hooks.json"]))
        for name in environment.children(root):
            if re.fullmatch(KINDS, name):
                endings = (*PROSE_ENDINGS, ".toml") if name == "commands" else (".md", ".mdc")
                yield from _with_endings(environment, join(root, name), endings)


def _strings(value: object) -> Iterator[tuple[str, str]]:
    """Yield every string in some JSON, with the key that it stands under."""
    pending: list[tuple[str, object]] = [("", value)]
    for key, each in pending:
        if isinstance(each, str):
            yield key, each
        elif isinstance(each, dict):
            pending += each.items()
        elif isinstance(each, list):
            pending += ((key, item) for item in each)


def skill_pages(environment: Environment, skills: set[str]) -> Iterator[Node]:
    """Yield the pages below the skills' folders. A skill at the root brings only what it names."""
    folders = skills - {""}
    for path in environment.tree.eager if folders else ():
        if path.lower().endswith(PROSE_ENDINGS) and not folders.isdisjoint(upwards(parent(path))):
            yield environment.look(path)


@once
def _unescaped(content: Content) -> Content:
    """Return JSON or TOML with its escapes decoded. Every line keeps its number."""

    def plain(escape: re.Match[str]) -> str:
        if len(escape[1]) == 1:
            return ESCAPES.get(escape[1], escape[0])
        character = chr(min(int(escape[1][1:], 16), 0x10FFFF))
        return ESCAPES["n" if character == "\n" else '"'] if character in '\n"' else character

    if "\\" not in content.text or content.unreadable:
        return content
    text = re.sub(r"\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|.)", plain, content.text)
    # JSON writes a character beyond U+FFFF as two halves.
    return Content(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode())


@once
def as_prose(content: Content) -> Content:
    """Decode the escapes and blank out the quotes, so that no string passes for a quotation."""
    if content.unreadable:
        return content
    text = _unescaped(content).text
    text = re.sub(r"""(?<=\w)["' ]{0,3}[:=] {0,3}["']{1,3}""", lambda m: ":".ljust(len(m[0])), text)
    return Content(text.replace('"', " ").replace("'''", "   ").encode())


def as_sent(file: Node) -> Node:
    """Return the file with its text as the model gets it."""
    is_escaped = file.real.endswith(STRUCTURED[:3]) and "/." in "/" + file.path
    return file._replace(content=as_prose(file.content)) if is_escaped else file


@once
def prompt_lines(content: Content) -> Content:
    """Return settings with `#` in place of each line that holds no prompt, such as a deny rule."""
    plain = _unescaped(content)
    ranges = (
        plain.line_range(Span(*value.span())) for value in re.finditer(PROMPT_VALUE, plain.text)
    )
    kept = {number for first, last in ranges for number in range(first, last + 1)}
    lines = enumerate(as_prose(content).text.split("\n"), 1)
    return Content("\n".join(line if number in kept else "#" for number, line in lines).encode())
