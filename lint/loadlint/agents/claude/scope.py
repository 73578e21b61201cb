"""The `paths` key of a rule file, parsed as Claude Code parses it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from loadlint.agents.claude.front_matter import front_matter, keys_of
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, Scope
from loadlint.loading.instructions.scopes import EVERYTHING, as_list
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, once
from loadlint.text.globs import plain_braces, split_commas
from loadlint.text.keys import Keys
from loadlint.text.patterns import GitPatterns
from loadlint.text.settings import strings

LOOK_ALIKE_KEYS = ("globs", "glob", "applyTo", "path", "Paths", "PATHS")


def _keys(content: Content) -> Keys:
    matter = front_matter(content)
    is_scoped = matter and re.search(r"(?i)path|glob|applyto", matter.text)
    return keys_of(content) if is_scoped else Keys({})


def _written(value: object) -> list[str]:
    return [glob for item in strings(value) for glob in split_commas(item)]


def _patterns(globs: Sequence[str]) -> Iterator[str]:
    """Expand leading braces, so that each option is anchored by its own slashes."""
    for written in globs:
        # Its brackets know no negation, and it drops the spaces around a comma.
        glob = re.sub(r"(?<!\\)\[([!^])", r"[\\\1", plain_braces(re.sub(r" *, *", ",", written)))
        found = re.fullmatch(r"(!?)\{([^{}]{1,1000})\}(.{0,1000})", glob)
        each = [found[1] + option + found[3] for option in found[2].split(",")] if found else []
        yield from (p.lower().removesuffix("/**") for p in (each if len(each) > 1 else [glob]))


@once
def _globs(content: Content) -> tuple[str, ...]:
    written = _written(_keys(content).table.get("paths"))
    return () if all(pattern in ("**", "") for pattern in _patterns(written)) else tuple(written)


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    patterns = cache(lambda: GitPatterns(_patterns(globs), braces=True))
    return lambda path: patterns().cover(path.lower())


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    always, content = "Claude Code always loads this rule", file.content
    keys, matter = _keys(content), front_matter(content)
    if not matter:
        if re.match(r"[\s\ufeff]*---[ \t]*\r?\n(?:.*\n){0,20}?paths:", content.text[:4096]):
            remedy = "put --- on the first line and again after the last key"
            yield Fault("paths:", f"{always}: its front matter is not recognised", remedy)
    elif matter.ends_early and "paths" not in keys.table and _paths_in_body(content):
        message = f"{always}: three dashes inside a line end its front matter before `paths`"
        line = content.line_of(matter.end - 1)
        yield Fault(content.line_span(line), message, "write fewer dashes")
    elif keys.error:
        if re.search(r"(?m)^paths:", matter.text):
            remedy = 'write one quoted pattern a line, as in `- "src/**/*.ts"`'
            yield Fault("paths:", f"{always}: its front matter is not valid YAML", remedy)
    elif "paths" in keys.table:
        for glob in _globs(content):
            if reason := _why_never(glob):
                yield Fault(glob, f"`{glob}` never matches in Claude Code: {reason[0]}", reason[1])
    elif keys.table.get("alwaysApply") is not True:
        for key in LOOK_ALIKE_KEYS:
            if set(_written(keys.table.get(key))) - EVERYTHING:
                message = f"{always}: it does not know the key `{key}`"
                yield Fault(key, message, "name the key `paths`")


def _paths_in_body(content: Content) -> bool:
    meant = markdown.front_matter(content)
    return bool(meant and re.search(r"(?m)^paths:", meant.text))


def _why_never(glob: str) -> tuple[str, str] | None:
    if glob.startswith("./"):
        return "it starts with ./", f"write `{glob[2:]}`"
    if glob.startswith("[") and ("*" in glob.partition("]")[0] or '"' in glob):
        remedy = "quote each pattern, and close the list"
        return "the brackets are taken as part of the pattern", remedy
    if re.search(r"[@+]\(.*\|", glob):
        return "it has no extended globs", "use braces, as in `*.{ts,js}`"
    if re.search(r"\*\S* +\S*\*", glob):
        return "a space does not separate patterns", "put a comma between them"
    return None


SCOPE = Scope(_globs, _matcher, _audit, write=lambda globs: {"paths": as_list(globs)})
