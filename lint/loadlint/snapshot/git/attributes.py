"""Line endings as a checkout writes them, from the snapshot's own .gitattributes files."""

import re
from collections.abc import Iterable, Iterator, Mapping

from loadlint.text.content import BOM, Content, once
from loadlint.text.paths import below, downwards, parent
from loadlint.text.patterns import GitPatterns

Setting = tuple[str, str | bool | None]  # True is set, False is unset, None is unspecified


class LineEndings:
    def __init__(self, files: Mapping[str, str], autocrlf: bool, text_is_crlf: bool) -> None:
        """`files` maps a folder to its .gitattributes. The flags are one checkout's own config."""
        self._autocrlf, self._text_is_crlf = autocrlf, text_is_crlf
        self._macros: dict[str, list[Setting]] = {"binary": [("text", False)]}
        self._rules = {folder: self._parse(text, not folder) for folder, text in files.items()}

    def _parse(self, text: str, is_root: bool) -> tuple[GitPatterns, list[list[Setting]]]:
        patterns, settings = [], []
        for pattern, rest in re.findall(r'(?m)^[ \t]*("[^"\n]+"|[^\s#!]\S*)(.*)', text.lstrip(BOM)):
            words = list(map(_setting, rest.split()))
            if not pattern.startswith("[attr]"):
                patterns.append(re.sub(r"[ #!]", r"\\\g<0>", pattern.strip('"')) or "/")
                settings.append(words)
            elif is_root:
                self._macros[pattern.removeprefix("[attr]")] = words
        return GitPatterns(patterns), settings

    def _settings(self, path: str) -> Iterator[Setting]:
        for folder in downwards("", parent(path)):
            if folder in self._rules:
                patterns, settings = self._rules[folder]
                for number in patterns.matching(below(path, folder)):
                    yield from settings[number]

    def _resolve(self, settings: Iterable[Setting]) -> dict[str, str | bool | None]:
        """Return each attribute's last setting, and expand the macros that are set."""
        state: dict[str, str | bool | None] = {}
        pending = list(settings)
        while pending:
            name, value = pending.pop()
            if name not in state:
                state[name] = value
                pending += self._macros.get(name, ()) if value is True else ()
        return state

    def written(self, path: str, blob: Content) -> Content:
        state = self._resolve(self._settings(path))
        text = state.get("crlf") if state.get("text") is None else state["text"]  # its old name
        eol = state.get("eol")
        if text is False or eol == "lf" or (text == "input" and eol != "crlf"):
            return blob
        if eol != "crlf" and not (self._text_is_crlf if text else self._autocrlf):
            return blob
        is_guessed = text == "auto" or (not text and eol != "crlf")
        return blob if is_guessed and re.search(b"[\r\0]", blob.data) else _with_crlf(blob)


def _setting(word: str) -> Setting:
    if word[0] in "-!":
        return word[1:], False if word[0] == "-" else None
    name, has_value, value = word.partition("=")
    return name, value if has_value else True


@once
def _with_crlf(blob: Content) -> Content:
    return Content(blob.data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
