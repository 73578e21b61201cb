"""Facts about characters, from Python's, the regex module's and UTS #39's Unicode data."""

import re
import unicodedata
from functools import cache

from loadlint.text.content import Content, once

ASCII = bytes(range(128))

SPELLED_LETTER = (
    r"(?:LATIN (?:\w+ )?LETTER|SYMBOL LETTER)(?: SMALL CAPITAL| DOTLESS| SCRIPT)? ([A-Z])"
    r"(?: WITH .*)?$"
)


@once
def wide_characters(content: Content) -> frozenset[str]:
    """Return the characters outside ASCII that a text holds."""
    if content.text.isascii():
        return frozenset()
    return frozenset(content.text.encode().translate(None, ASCII).decode())


def has_other_scripts(content: Content) -> bool:
    return any(c.isalpha() and not fold_character(c).isascii() for c in wide_characters(content))


@cache
def has_property(character: str, name: str) -> bool:
    if character < "\x80":
        return False
    import regex  # slow to load, and most files never need it

    return bool(regex.match(rf"\p{{{name}}}", character))


@cache
def is_invisible(character: str) -> bool:
    category = unicodedata.category(character)
    if category == "Cc":
        return character not in "\t\n\r\f\v\x85"
    if category == "Cf":  # but for the few that are drawn, such as the Arabic number sign
        return unicodedata.bidirectional(character) != "AN"
    is_suspect = category in ("Mn", "Cn") or "FILLER" in unicodedata.name(character, "")
    return is_suspect and has_property(character, "Default_Ignorable_Code_Point")


@cache
def fold_character(character: str) -> str:
    """Return the plain lower-case text that a model would take a character for."""
    if is_invisible(character) or "\u0300" <= character <= "\u036f":
        return ""
    if character in "‘’ʼ":
        return "'"
    if unicodedata.category(character) in ("Pi", "Pf") or character in "„「」『』":
        return '"'
    plain = unicodedata.normalize("NFKC", character)
    if plain != character or plain.isascii():
        return plain.lower() if plain.isascii() else "".join(map(fold_character, plain))
    if unicodedata.east_asian_width(character) in "WF":
        return character
    if character.isalpha() and (base := unicodedata.normalize("NFD", character)[0]) != character:
        return fold_character(base)
    if spelled := re.search(SPELLED_LETTER, unicodedata.name(character, "")):
        return spelled[1].lower()
    folded = character.casefold()
    return (
        _look_alike(character) or folded if character.isalpha() and not folded.isascii() else folded
    )


@cache
def _confusables() -> dict[str, list[dict[str, str]]]:
    """Read the package's data alone. Its modules take several times as long to load."""
    import json
    import pkgutil

    return dict(json.loads(pkgutil.get_data("confusable_homoglyphs", "confusables.json") or b""))


def _look_alike(letter: str) -> str | None:
    def twins(form: str) -> list[str]:
        forms = (entry["c"] for entry in _confusables().get(form, ()))
        return [
            twin.lower() for twin in forms if twin.isascii() and twin.isalpha() and len(twin) == 1
        ]

    own, other = twins(letter), twins(letter.swapcase())
    # The data files every capital I under l.
    return "i" if "i" in other else next(iter(own + other), None)
