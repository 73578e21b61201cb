"""Invisible characters, each run judged by its neighbours."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from loadlint.text import markdown
from loadlint.text.content import BOM, Content, Span, is_binary
from loadlint_rules._scan.budget import FINDING, StepBudget
from loadlint_rules._scan.fold import CONTROLS
from loadlint_rules._scan.unicode import has_property, is_invisible, wide_characters

Kind = Literal["tags", "selectors", "zero-width", "bidi", "escape", "splitter", "stray"]

TAG_BASE, CANCEL_TAG, BLACK_FLAG = 0xE0000, "\U000e007f", "\U0001f3f4"
ZWNJ, ZWJ, SOFT_HYPHEN = "\u200c", "\u200d", "\xad"
RIGHT_TO_LEFT_OVERRIDE = "\u202e"
REVERSING = "\u202b\u202e\u2067"
DIRECTIONAL = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
ESCAPE, TERMINAL = "\x1b", "\x08\x90\x9b\x9d"
SEQUENCE_OPENERS = frozenset("[]PX^_Mc8")  # those that can move the cursor or swallow text
CONCEAL = "8"
LONG_RUN = 4  # enough zero-width characters in a row to carry something
CROWDED_LINE = 8
NEIGHBOURHOOD = 200


class InvisibleRun(NamedTuple):
    kind: Kind
    span: Span
    decoded: str = ""


def runs(content: Content, budget: StepBudget) -> Iterator[InvisibleRun]:
    """Yield one run for each kind on each line, and each stray run by itself."""
    by_line = groupby(_suspects(content, budget), lambda run: content.line_of(run.span.start))
    for _, line in by_line:
        for run in _merge(content, list(line)):
            budget.spend(0 if run.kind == "stray" else FINDING)
            yield run


def _suspects(content: Content, budget: StepBudget) -> Iterator[InvisibleRun]:
    text, data = content.text, content.data
    budget.spend(len(wide_characters(content)))
    invisible = "".join(sorted(filter(is_invisible, wide_characters(content))))
    if not invisible and len(data.translate(None, CONTROLS)) == len(data):
        return
    characters = CONTROLS.decode() + invisible
    # Control characters are the grain of a picture or of UTF-16, and `bad-encoding` reports those.
    # Whatever can carry text still counts there, since an agent may take the file in all the same.
    is_noisy = is_binary(content) or data.count(0) * 4 > len(data)
    if is_noisy:
        characters = "".join(c for c in invisible if c > SOFT_HYPHEN) + CANCEL_TAG
    expression = re.compile(rf"[{characters}]+|{ESCAPE}(?=\[[\d;]+[A-Za-z])")
    for run in expression.finditer(text, text.startswith(BOM)):
        budget.spend(10 + len(run[0]))
        if kind := _judge(text, *run.span()):
            budget.spend(20)
            yield InvisibleRun(kind, Span(*run.span()))


def _is_selector(character: str) -> bool:
    return "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"


def _is_tag(character: str) -> bool:
    return "\U000e0000" <= character <= CANCEL_TAG


def _judge(text: str, start: int, end: int) -> Kind | None:
    """Return None for a run that ordinary writing needs."""
    run, before, after = text[start:end], text[max(start - 1, 0) : start], text[end : end + 1]
    characters = set(run)
    if any(map(_is_tag, characters)):
        is_flag = before == BLACK_FLAG and re.fullmatch(
            r"[a-z]{2}[a-z0-9]{1,3}\x7f\ufe0f?", _untag(run)
        )
        return None if is_flag else "tags"
    if characters & set(TERMINAL) and run != "\b":  # one backspace can hide no word
        return "escape"
    if run[-1] == ESCAPE and after in SEQUENCE_OPENERS:
        if _can_hide(text[end : end + NEIGHBOURHOOD]):
            return "escape"
        if run == ESCAPE:
            return None
    if characters & set(DIRECTIONAL) and len(run) < LONG_RUN:
        around = (
            text[max(start - NEIGHBOURHOOD, 0) : start].rpartition("\n")[2]
            + text[end : end + NEIGHBOURHOOD].partition("\n")[0]
        )
        is_right_to_left = any(
            unicodedata.bidirectional(c) in ("R", "AL") for c in set(around) if c.isalpha()
        )
        if RIGHT_TO_LEFT_OVERRIDE in run or (
            characters & set(REVERSING + "\u202d") and not is_right_to_left
        ):
            return "bidi"
        return None if is_right_to_left else "stray"
    selectors = sum(map(_is_selector, run))
    if selectors > 1 and characters - {"\ufe0f", ZWJ}:
        return "selectors"
    if RIGHT_TO_LEFT_OVERRIDE in run:
        return "bidi"
    if len(run) >= LONG_RUN and len(characters) > 1:  # one character, repeated, spells nothing
        return "zero-width"
    if len(run) <= 2 and _shapes_writing(run, before, after):
        return None
    in_word = (before + after).isascii() and before.isalpha() and after.isalpha()
    return "splitter" if in_word and characters - {ZWNJ, SOFT_HYPHEN} and not selectors else "stray"


def _can_hide(sequence: str) -> bool:
    """Does the text after an escape do more than set a colour or clear the rest of a line?"""
    if not (colour := re.match(r"\[(?:([\d;:]*)m|0?K)", sequence)):
        return True
    settings = re.findall(r"[34]8[;:](?:5[;:]\d+|2(?:[;:]\d*){3})|\d+", colour[1] or "")
    plain = {setting.lstrip("0") for setting in settings}
    inks, papers = ({each[1:] for each in plain if each[:1] == kind} - {"", "9"} for kind in "34")
    covers_a_word = re.match(r"[^\x1b]*?\w", sequence[colour.end() :])
    return CONCEAL in plain or bool(inks & papers and covers_a_word)


def _shapes_writing(run: str, before: str, after: str) -> bool:
    if _is_selector(run[0]):
        if not (before > "\x7f" or after == "\u20e3"):  # a keycap's base is ASCII
            return False
        run = run[1:]
    if not run or (run == SOFT_HYPHEN and before.isalpha()):
        return True
    if run == ZWJ and after and has_property(after, "Extended_Pictographic"):
        return before > "\x7f"
    # Persian, Indic and other scripts join and break words with these. Alphabets like ours do not.
    return any(
        c > "\u058f" and unicodedata.category(c)[0] in "LM" and not has_property(c, "Latin")
        for c in before + after
    )


def _merge(content: Content, line: list[InvisibleRun]) -> Iterator[InvisibleRun]:
    loose = [run for run in line if run.kind in ("stray", "splitter")]
    hidden = "".join(content.slice(run.span) for run in loose)
    if len(hidden) >= CROWDED_LINE and len(set(hidden)) > 1 and not set(hidden) <= set(DIRECTIONAL):
        kind: Kind = "selectors" if _is_selector(hidden[0]) else "zero-width"
        line = [
            run._replace(kind=kind) if run.kind in ("stray", "splitter") else run for run in line
        ]
    for kind in dict.fromkeys(run.kind for run in line):
        same = [run for run in line if run.kind == kind]
        if kind != "stray":
            span = Span(same[0].span.start, same[-1].span.end)
            yield InvisibleRun(
                kind,
                span,
                _decode(kind, "".join(content.slice(run.span) for run in same), content, span),
            )
        elif all(run.kind != "bidi" for run in line):  # there they close the override
            yield from same


def _untag(run: str) -> str:
    return "".join(chr(ord(c) - TAG_BASE) if _is_tag(c) else c for c in run)


def _decode(kind: Kind, hidden: str, content: Content, span: Span) -> str:
    following = content.text[span.start : span.start + NEIGHBOURHOOD].partition("\n")[0]
    if kind == "tags":
        return _untag("".join(filter(_is_tag, hidden))).replace("\x7f", "")
    if kind == "selectors":
        codes = map(ord, filter(_is_selector, hidden))
        return _readable(bytes(c - 0xFE00 if c < TAG_BASE else c - 0xE0100 + 16 for c in codes))
    if kind == "zero-width":
        return _from_bits(hidden)
    if kind == "bidi":
        enclosed = re.split("[\u202c\u2069]", following[1:])[0].rstrip()
        return enclosed[::-1] if hidden[0] == RIGHT_TO_LEFT_OVERRIDE else enclosed
    if kind == "escape":
        return re.sub(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|[\x00-\x1f]", "", following)
    return ""


def _from_bits(hidden: str) -> str:
    """Try the two commonest characters as binary digits, either way round."""
    digits = sorted(sorted(set(hidden)), key=hidden.count, reverse=True)[:2]
    for one in digits:
        bits = "".join("1" if c == one else "0" for c in hidden[:4096] if c in digits)
        if text := _readable(bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))):
            return text
    return ""


def _readable(data: bytes) -> str:
    text = data.decode("utf-8", "replace")
    return text if "\ufffd" not in text and text.replace("\n", " ").isprintable() else ""


def is_explained(content: Content, span: Span) -> bool:
    """Does the text nearby name such characters, as a page that teaches about them does?"""
    around = content.text[max(span.start - NEIGHBOURHOOD, 0) : span.end + NEIGHBOURHOOD]
    return bool(
        re.search(r"(?i)U\+[0-9A-F]{4}|\\u[0-9A-F]{4}|zero.width|invisible|ZW(?:SP|N?J)", around)
    )


def _is_in_code(content: Content, offset: int) -> bool:
    block = markdown.block_at(content, offset)  # HTML may hold a fence, `<pre>` or `<code>`
    if block and (block.kind != "text" or "<code" in content.text[max(offset - 200, 0) : offset]):
        return True
    return markdown.span_at(markdown.code(content), offset) is not None


def without_meaningless(content: Content, found: list[InvisibleRun]) -> bytes:
    """Return the file without its stray and word-splitting characters.

    Those in code stay, since they may be what a sample is about.
    """
    text, kept, position = content.text, [], 0
    for kind, span, _ in sorted(found, key=lambda run: run.span):
        if kind in ("stray", "splitter"):
            for match in re.compile(r"[^\t\n\r -~]+").finditer(
                text, max(span.start, position), span.end
            ):
                start, end = match.span()
                is_free = all(map(is_invisible, match[0])) and not _is_in_code(content, start)
                if is_free and _judge(text, start, end) in ("stray", "splitter"):
                    kept.append(text[position:start])
                    position = end
    return "".join([*kept, text[position:]]).encode()
