"""The faults in a skill's file. Agents share the words, so that one fault gives one finding."""

import re
from collections.abc import Sequence

from loadlint.loading.files import Fault
from loadlint.text.content import BOM, Content, Span, first_bad_byte
from loadlint.text.keys import TOO_LONG, Keys, entries


def key_line(content: Content, key: str) -> Span:
    found = re.search(rf"(?mi)^{re.escape(key)}:", content.text) if key else None
    return content.line_span(content.line_of(found.start()) if found else 1)


def encoding(content: Content) -> Fault | None:
    if first_bad_byte(content) is None:
        return None
    line = content.line_of(content.text.index("\ufffd"))
    return Fault(content.line_span(line), "it is not UTF-8", "save it as UTF-8")


def byte_order_mark(content: Content) -> Fault | None:
    if not content.text.startswith(BOM + "---"):
        return None
    message = "it starts with a byte order mark"
    return Fault(content.line_span(1), message, "save it as UTF-8 without a BOM")


def attempts_front_matter(content: Content) -> bool:
    """Return True if the file seems meant to have front matter."""
    return bool(re.search(r"(?m)^[ \ufeff]*---+\s*\n[\w-]+:", content.text[:1000]))


def no_front_matter(content: Content) -> Fault:
    first = content.line_span(1)
    if content.blank:
        return Fault(first, "it is blank", "give it a `name`, a `description` and a text")
    if b"\0" in content.data[:4] and (fault := encoding(content)):
        return fault
    if not attempts_front_matter(content):
        remedy = "start it with `name:` and `description:` between two lines of ---"
        return Fault(first, "it has no front matter", remedy)
    if content.slice(first).rstrip() == "---":
        return Fault(first, "its front matter never closes", "put --- after the last key")
    remedy = "make the first line exactly ---"
    return Fault(first, "its front matter does not open on the first line", remedy)


def bad_yaml(content: Content, keys: Keys) -> Fault:
    if keys.error == TOO_LONG:
        message = "its front matter is too long for loadlint to parse, and is taken for broken"
        return Fault(content.line_span(1), message, "move most of it into the body")
    if not keys.faulty:
        message = f"its front matter is not valid YAML: {keys.error}"
        return Fault(content.line_span(1), message, "write each line as `key: value`")
    message = f"the value of `{keys.faulty}` is not valid YAML"
    return Fault(key_line(content, keys.faulty), message, _as_block(content, keys.faulty))


def _as_block(content: Content, key: str) -> str:
    if "\n\t" in dict(entries(content.text[:100_000])).get(key, "").partition("\n---")[0]:
        return "indent with spaces, not tabs"
    return f"write `{key}: >-`, and the text on indented lines below it"


def repeated(content: Content, keys: Sequence[str]) -> Fault:
    message = f"its front matter sets `{keys[0]}` twice"
    return Fault(key_line(content, keys[0]), message, "keep one of the two")


def same_name(content: Content, other: str) -> Fault:
    message = f"{other} has the same `name`, and only one of them is kept"
    return Fault(key_line(content, "name"), message, "give it a name of its own")


def not_text(content: Content, keys: Keys, key: str) -> Fault:
    if keys.table.get(key) in (None, ""):
        return Fault(key_line(content, key), f"it has no `{key}`", f"add a `{key}:` with a text")
    return Fault(key_line(content, key), f"its `{key}` is not a text", _as_block(content, key))


def cut_at_hash(content: Content, matter: str, description: str) -> Fault | None:
    """Report a description that ` #` cuts short, unless the comment seems to be meant."""
    source = dict(entries(matter)).get("description", "") if "#" in matter else ""
    found = re.match(r"""\s*+[^\s"'|>#](?:[^#\n]|(?<=\S)#|\n(?= ))*+(?<=[ \t])(#.*)""", source)
    if not found or " ".join(found[1].split()) in " ".join(description.split()):
        return None
    is_finished = description.endswith((".", "!", "?")) and found[1].startswith("# ")
    if is_finished or re.match(r"# *(?:yamllint|prettier|cspell|noqa|TODO|FIXME)\b", found[1]):
        return None
    start = content.text.find(found[1])
    place = Span(start, start + len(found[1])) if start >= 0 else key_line(content, "description")
    return Fault(place, "an unquoted ` #` starts a comment", _as_block(content, "description"))


def too_large(content: Content, limit: str) -> Fault:
    remedy = "move most of its text to pages that it links"
    return Fault(content.line_span(1), f"it is over {limit}", remedy)


def too_long(content: Content, size: int, cap: int) -> Fault:
    message = f"the description has {size:,} characters"
    return Fault(key_line(content, "description"), message, f"shorten it to {cap:,}")
