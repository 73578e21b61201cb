"""Text as a model reads it, with the way back to the source."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache

from loadlint.text.content import Span
from loadlint_rules._scan.unicode import fold_character

CONTROLS = bytes([*range(9), *range(14, 32), 127])
# What a model reads through: emphasis, block quote marks, tags, entities and string escapes.
MARKUP = (
    r"\*\**+|~~|_(?<!\w_)_*+|_(?<!__)_*+(?![^\W_])|\n[ \t]*+>[> ]*+|"
    r"<(?:/?(?:[biusq]|em|strong|span|mark|small|sub|sup|wbr)/?|!--\s?--)>|"
    r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,31});|\\(?:u[0-9a-fA-F]{4}|[nrt]|(?=[^\w\s]))"
)
PIECE = rf"(?s)(?P<markup>{MARKUP})|[A-Za-z0-9 ]+|(?P<one>[^\n_&<\\~])(?P=one)*+|."
LAST_ALPHABETIC = "\u052f"  # scripts after Cyrillic are read character by character


class _Translation(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self.translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self.translate(chr(code))
        return self[code]


def _set_apart(character: str) -> str:
    return "".join(
        c if c.isascii() or "\xc0" <= c <= LAST_ALPHABETIC else f" {c} "
        for c in fold_character(character)
    )


_FOLDED, _SET_APART = _Translation(fold_character), _Translation(_set_apart)
AS_LETTERS = bytes.maketrans(b"013457", b"oieast")  # as in "1gn0r3"
NOT_UTF8 = b"\xff"  # so no text holds it
_WIDE = re.compile(r"[^\0-\x7f][^\0-\x7f]*")  # with one class first, the search skips ahead
_DROPPED = CONTROLS + b"*"
_BARE = bytes(c if c > 127 or chr(c).isalnum() or c in b"<@[!$" else 32 for c in AS_LETTERS.lower())


def _read_through(markup: re.Match[str]) -> str:
    return _meaning_of(markup[0])


@lru_cache(1 << 10)
def _meaning_of(found: str) -> str:
    if found[0] == "&":
        from html import unescape

        return unescape(found)
    if found.startswith("\\u"):
        return chr(int(found[2:], 16)).encode(errors="replace").decode()
    return "\n" if found[0] == "\n" or found in ("\\n", "\\r", "\\t") else ""


def fold(source: str) -> str:
    """Lower case, without accents, look-alikes, invisible characters or markup."""
    return re.sub(MARKUP, _read_through, source).translate(_FOLDED)


def words_of_each(sources: Iterable[str]) -> Iterator[list[bytes]]:
    """Yield the bare words of each text, as `fold` would leave them but several times sooner."""
    joined = NOT_UTF8.join(map(_roughly_folded, sources))
    return map(bytes.split, _spaced(joined).split(NOT_UTF8))


def _roughly_folded(source: str) -> bytes:
    if "&" in source or "<" in source or "\\" in source or "~~" in source:
        source = re.sub(MARKUP, _read_through, source)
    if not source.isascii():
        source = _WIDE.sub(_wide_set_apart, source)
    return source.encode()


def _wide_set_apart(wide: re.Match[str]) -> str:
    return wide[0].translate(_SET_APART)


def bare_words(text: bytes) -> list[bytes]:
    """Return the runs of letters and digits, and the marks that few sentences have."""
    return _spaced(text).split()


def _spaced(text: bytes) -> bytes:
    bare = text.translate(_BARE, _DROPPED).replace(b"<", b" < ").replace(b"@", b" @ ")
    return bare.replace(b"[", b" [ ").replace(b"!", b" ! ").replace(b"$", b" $ ")


class Origins:
    """Maps offsets in `fold(source)` back to the source."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def _pieces(self) -> tuple[list[int], list[Span]]:
        """Cut the source into markup, plain runs and single characters; note where each lands."""
        starts, pieces, length = [], [], 0
        for piece in re.finditer(PIECE, self.source):
            if text := (_read_through(piece) if piece["markup"] else piece[0]).translate(_FOLDED):
                starts.append(length)
                pieces.append(Span(*piece.span()))
                length += len(text)
        return [*starts, length], pieces

    def _of(self, offset: int) -> Span:
        starts, pieces = self._pieces
        index = bisect_right(starts, offset) - 1
        start, end = pieces[index]
        if end - start != starts[index + 1] - starts[index]:
            return pieces[index]
        return Span(start + offset - starts[index], start + offset - starts[index] + 1)

    def span(self, start: int, end: int) -> Span:
        return Span(self._of(start).start, self._of(end - 1).end)
