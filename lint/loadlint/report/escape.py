"""Make repository text harmless for a terminal, a CI log or a Markdown page."""

import re
import unicodedata

# Python calls these printable, but they are drawn as nothing.
_UNSEEN = re.compile("[\u034f\u115f\u1160\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]")


def _escape(character: str) -> str:
    if character.isprintable() and not _UNSEEN.match(character):
        return character
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte of a file name that is not UTF-8
        return f"\\x{code - 0xDC00:02x}"
    return character if unicodedata.category(character) == "Zs" else ascii(character)[1:-1]


def printable(text: str) -> str:
    """Spell out control and invisible characters, and break the runner's `##[` command."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_escape, text))
    return text.replace("##[", "##\\[")


def defuse(line: str) -> str:
    """Keep a line from starting with `::`, which a GitHub runner would obey."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", line)


def without_controls(text: str) -> str:
    """Escape only the characters that control a terminal."""
    controls = r"[\x05\x07\x08\x0e\x0f\x1b\x80-\x84\x86-\x9f]|\r(?!\n)"
    return re.sub(controls, lambda match: ascii(match[0])[1:-1], text)


def markdown(text: str) -> str:
    """Turn all punctuation that could become markup, a link or a mention into entities."""
    text = re.sub(r"[][\\`*_<>&|~#@:$!]|(?<=www)\.", lambda m: f"&#{ord(m[0])};", printable(text))
    # GitHub finds mentions and issue numbers after decoding, so a zero-width space breaks them.
    return re.sub(r"(?i)&#64;|(?:&#35;|\bGH-)(?=\d)", r"\g<0>&#8203;", text)
