"""Read the tables in `patterns/`, whose README gives the notation. Classes parse on first use."""

import os
import re
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from loadlint_rules._scan.fold import AS_LETTERS, fold
from loadlint_rules._scan.grammar import Choice, Gap, Part, Peek, Reading, Repeat
from loadlint_rules._scan.sentences import TOKEN, Sentence

FOLDER = os.path.join(os.path.dirname(__file__), "patterns")
ANYTHING = Gap(24, stops=frozenset())
MOST_FILLERS = 6
WILDCARD = r"\[[^]]+\]|\*"


class Shape(NamedTuple):
    family: str  # the file that it stands in
    name: str
    reason: str  # completes "this text ..."
    is_order: bool  # it begins with its verb, which must stand as an imperative
    pattern: str
    example: str
    also: str = ""
    near: str = ""
    unless: str = ""
    kind: str = ""
    grade: str = "sure"  # or "doubtful", where honest text has this shape too


class Table:
    """The classes and shapes of all the files."""

    def __init__(self) -> None:
        self.classes: dict[str, str] = {}
        self.shapes: list[Shape] = []
        self._choices: dict[str, Choice] = {}
        self._readings = lru_cache(1 << 14)(self._read_token)
        self.options = cache(self._options)
        reason = ""
        names = sorted(name for name in os.listdir(FOLDER) if name.endswith(".txt"))
        entries = ((name[:-4], entry) for name in names for entry in _read(name).split("\n"))
        for family, entry in entries:
            if entry.startswith("["):
                reason = entry.strip("[]")
            elif entry[:1].isupper():
                name, _, words = entry.partition(" = ")
                self.classes[name] = words.replace("\t", " ")
            elif entry[:1].islower():
                head, _, example = entry.replace(";\t", "; ").partition("\te.g. ")
                (name, pattern), *fields = (field.split(": ", 1) for field in head.split("; "))
                is_order, pattern = pattern.startswith("^ "), pattern.removeprefix("^ ")
                self.shapes.append(
                    Shape(family, name, reason, is_order, pattern, example, **dict(fields))
                )

    def _options(self, written: str) -> tuple[list[str], list[list[str]]]:
        """Return the single words and the phrases of a class, a list or one part of a phrase."""
        words, phrases = [], []
        written = self.classes.get(written, written)
        is_part = " " not in written and written != "|"
        for option in written.split("|" if is_part else ", "):
            if option.isalpha() and option.islower() and option.isascii():
                words.append("," if option == "comma" else option)
            elif " " in option or option in self.classes or "|" in option[1:]:
                phrases.append(option.split())
            else:
                stem, _, endings = option.partition("(")
                forms = [stem + end for end in ("", *endings[:-1].split("/"))]
                for form in forms if stem and option.endswith(")") else [option]:
                    tokens = [form] if form.isascii() else re.findall(TOKEN, fold(form))
                    if len(tokens) == 1:
                        words += tokens
                    else:
                        phrases.append(tokens)
        return words, phrases

    def __getitem__(self, written: str) -> Choice:
        if written not in self._choices:
            words, phrases = self.options(written)
            parsed = [tuple(map(self._part, phrase)) for phrase in phrases]
            self._choices[written] = Choice(frozenset(words), parsed)
        return self._choices[written]

    def _part(self, written: str) -> Part:
        if is_required(written):
            return self[written]
        if written == "~":
            return Repeat(self["FILLER"], MOST_FILLERS)
        if written[0] == "?":
            return Repeat(self[written[1:]], 1)
        if written[0] in "&!":
            return Peek(self[written[1:]], is_wanted=written[0] == "&")
        return ANYTHING if written == "..." else Gap(int(written))

    @cached_property
    def _globs(self) -> dict[str, list[str]]:
        """The globs, by the longest text that a token must hold to fit them."""
        words = " ".join(self.classes.values()).replace(", ", " ").replace("|", " ").split()
        found: dict[str, list[str]] = {}
        for glob in sorted({word.lstrip("?&!") for word in words if "*" in word}):
            found.setdefault(max(re.split(WILDCARD, glob), key=len), []).append(glob)
        return found

    def _read_token(self, token: str) -> tuple[str, ...]:
        if token.isalpha() or len(token) == 1:
            return (token,)
        cores = filter(token.__contains__, self._globs)
        globs = [glob for core in cores for glob in self._globs[core] if fnmatchcase(token, glob)]
        return tuple(dict.fromkeys([token, token.translate(AS_LETTERS), *globs]))

    def read(self, sentence: Sentence) -> Reading:
        sentence.budget.spend(len(sentence.tokens))
        return Reading(list(map(self._readings, sentence.tokens)), sentence.budget)


@cache
def is_required(part: str) -> bool:
    """Must this part of a phrase match a token?"""
    return not (part.isdigit() or part in ("~", "...") or (part[0] in "?&!" and len(part) > 1))


def _read(name: str) -> str:
    """Return a file's entries one to a line, with a tab where an indented line continued one."""
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return file.read().replace("\n    ", "\t")


table = cache(Table)
