"""Read the front matter that scopes a rule, line by line as several agents do."""

import re
from collections.abc import Callable, Sequence

from loadlint.loading.files import Scope
from loadlint.loading.plan import Delivery, When, body_of, dropped, on_request
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.globs import matcher, split_commas
from loadlint.text.markdown import front_matter

EVERYTHING = {"**", "**/*", "*"}
REQUEST, MENTION = "the model to ask for it", "a person to mention it"  # what a rule may wait for

PlainKeys = dict[str, tuple[str, list[str]]]


def keys_in(text: str) -> PlainKeys:
    """Return, for each key, the rest of its line and the list items below it."""
    keys: PlainKeys = {}
    items: list[str] = []
    for line in text.splitlines():
        if key := re.match(r"([\w-]+)\s*:(.*)", line):
            items = []
            keys[key[1]] = (key[2].strip(), items)
        elif line.lstrip().startswith("- "):
            items.append(line.lstrip()[2:].strip())
    return keys


@once
def plain_keys(content: Content) -> PlainKeys:
    matter = front_matter(content)
    return keys_in(matter.text) if matter else {}


def plain_value(content: Content, key: str) -> str:
    return unquote(plain_keys(content).get(key, ("", []))[0].partition(" #")[0].rstrip())


def plain_values(content: Content, key: str) -> list[str]:
    """Read a list, in brackets, as items or with commas between its parts."""
    rest, items = plain_keys(content).get(key, ("", []))
    if rest.startswith("[") and rest.endswith("]"):
        rest, items = "", split_commas(rest[1:-1])
    return [unquote(part) for item in (rest, *items) for part in split_commas(unquote(item))]


def never_closes(content: Content, keys: str) -> bool:
    """Return True if the file opens front matter with one of the keys, and never closes it."""
    opening = rf"\ufeff?---[ \t]*\r?\n(?:.*\n){{0,20}}?(?:{keys})\s*:"
    return not front_matter(content) and bool(re.match(opening, content.text[:4096]))


def unquote(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if is_quoted else value


def any_glob(globs: Sequence[str]) -> Callable[[str], bool]:
    return lambda path: any(matcher(glob)(path) for glob in globs)


def any_glob_or_name(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a matcher in which a glob without a slash matches at any depth."""
    bare = (glob.removeprefix("./") for glob in globs)
    return any_glob([glob if "/" in glob else f"**/{glob}" for glob in bare])


def _trigger_globs(content: Content) -> tuple[str, ...]:
    if plain_value(content, "trigger") != "glob":
        return ()
    return tuple(plain_values(content, "globs") or plain_values(content, "glob"))


def read_by_trigger(file: Node, when: When) -> Delivery:
    """Read a rule whose `trigger` key says when it applies."""
    trigger = plain_value(file.content, "trigger")
    if trigger == "always_on" or _trigger_globs(file.content):
        return body_of(file, when)
    if trigger == "glob":
        detail, remedy = "its trigger is `glob`, but it has no globs", "add a `globs:` line"
        return dropped(file, when, "front-matter", detail, remedy)
    return on_request(file, REQUEST if trigger == "model_decision" else MENTION)


def as_list(globs: Sequence[str]) -> str:
    """Write globs as a YAML list, for the place after a key's colon."""
    return "".join(f"\n  - {in_quotes(glob)}" for glob in globs)


def in_quotes(text: str) -> str:
    return f"'{text}'" if "\\" in text or '"' in text else f'"{text}"'


def with_commas(globs: Sequence[str]) -> str:
    """Write globs on one line. They stay bare, as their agents prefer, if that is valid YAML."""
    line = ",".join(sorted(globs, key=lambda glob: glob[0] in "*{["))
    return " " + (in_quotes(line) if line[0] in "*{[" else line)


def trigger_keys(globs: Sequence[str]) -> dict[str, str]:
    return {"trigger": " glob", "globs": with_commas(globs)}


TRIGGERS = ("always_on", "glob", "model_decision", "manual")
BY_TRIGGER = Scope(_trigger_globs, any_glob_or_name, write=trigger_keys)
