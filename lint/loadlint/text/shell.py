"""Reads a shell line as data: its commands, the files that it runs, and whether it runs a download.

`shlex` is of no use here. It refuses an open quote, and takes `$(a b)` for two words.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import NamedTuple

NESTED = r"[$<]\((?:[^()]|\([^()]*+\))*+\)?|`[^`]*+`?"
WORD = rf"""(?:{NESTED}|'[^']*+'?|"(?:{NESTED}|[^"\\]|\\.)*+"?|\\.|\d?>&\d|[^\s;&|()'"\\])++"""
TOKEN = rf"(?s)#[^\n]*|({WORD})|(\|\||\|&?|[;&\n()])"
DEEPEST = 4  # commands within commands
SCRIPT_ENDINGS = (
    *".sh .bash .zsh .fish .nu .ps1 .bat .cmd".split(),
    *".py .js .mjs .cjs .ts .mts .cts .rb .pl .php .lua".split(),
)
SHELLS = r"(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd"
INTERPRETERS = rf"{SHELLS}|python[\d.]*|py|node|deno|bun|tsx|ts-node|ruby|perl|php|source|\."
EVALUATORS = r"eval|iex|invoke-expression"
FETCHERS = r"curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod"
RUNNERS = r"uv|poetry|pipx|deno|bun|npx|pnpm"  # as in `uv run x.py` and `npx tsx x.ts`
CODE_FLAG = r"(?i)-[a-z]{0,3}c|-e|-p|--eval|-command|/c"
PREFIXES = r"(?s)\w+=.*|-.*|sudo|env|exec|nohup|time|timeout|\d+s?|if|then|else|do|!|\{"
IS_FETCHED = rf"""(?i)["']?(?:[$<]\(|`)\s*(?:{FETCHERS})\b"""
IN_POWERSHELL = rf"(?i)\b(?:iex|invoke-expression)[ (]+(?:{FETCHERS}|new-object [\w.]*webclient)\b"


class Command(NamedTuple):
    """One program with its arguments, which keep their quotes."""

    words: list[str]
    is_piped: bool  # it reads what the command before it writes

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", unquoted(self.words[0]))[-1].lower().removesuffix(".exe")

    def is_one_of(self, programs: str) -> bool:
        return bool(re.fullmatch(programs, self.program))

    @property
    def code(self) -> str | None:
        """The code that an interpreter is given on its command line."""
        if self.is_one_of(EVALUATORS):
            return " ".join(self.words[1:]) or None
        for at, word in enumerate(self.words[1:], 2) if self.is_one_of(INTERPRETERS) else ():
            if re.fullmatch(CODE_FLAG, word) and not (word == "-e" and self.is_one_of(SHELLS)):
                return " ".join(self.words[at:])
            if word == "--" or unquoted(word).endswith(SCRIPT_ENDINGS):
                break
        return None

    @property
    def runs(self) -> str:
        """The file or address that it runs, as far as the usual forms show; "-" for its input."""
        words = [word for word in self.words if not re.match(r"\d?>", word)] or self.words
        if self.is_one_of(RUNNERS) and words[2:] and words[1] in ("run", "tsx", "ts-node"):
            words = words[1:]
        elif not self.is_one_of(f"{INTERPRETERS}|{EVALUATORS}"):
            return unquoted(words[0])
        if self.code is not None or "-m" in words[:2]:
            return ""
        for word in words[1:]:
            if word == "-" or (word == "-s" and self.is_one_of(SHELLS)):
                break
            if not word.startswith("-") and word.lower() != "bypass":
                return unquoted(word)
        return "-"


def quoted(word: str) -> str:
    return "'" + word.replace("'", "'\"'\"'") + "'" if re.search(r"[\s|;&]", word) else word


def unquoted(word: str) -> str:
    return re.sub(r"""(?s)'([^']*+)'?|"((?:[^"\\]|\\.)*+)"?""", _inside_quotes, word)


def _inside_quotes(found: re.Match[str]) -> str:
    return found[1] if found[2] is None else found[2].replace('\\"', '"')


def _top_commands(line: str) -> Iterator[Command]:
    words: list[str] = []
    is_piped = False
    for word, operator in [*re.findall(TOKEN, line.replace("\\\n", " ")), ("", ";")]:
        if word:
            words.append(word)
        elif operator and words:
            if words := list(dropwhile(lambda each: re.fullmatch(PREFIXES, each), words)):
                yield Command(words, is_piped)
            words, is_piped = [], operator in ("|", "|&")


def commands_in(line: str, depth: int = 0) -> Iterator[Command]:
    """Yield the commands in order, with those in `sh -c` and `$(...)`."""
    for command in _top_commands(line):
        yield command
        if depth < DEEPEST:
            if (code := command.code) and command.is_one_of(f"{SHELLS}|{EVALUATORS}"):
                yield from commands_in(unquoted(code), depth + 1)
                continue
            for word in command.words:
                for nested in () if word.startswith("'") else re.findall(NESTED, word):
                    yield from commands_in(nested.lstrip("$<(`").rstrip(")`"), depth + 1)


def runs_a_download(line: str) -> bool:
    """Return True if the line fetches something from an address, and runs that as code."""
    if not re.search(rf"(?i){FETCHERS}|://", line):
        return False
    if re.search(IN_POWERSHELL, re.sub(r"'[^']*'", "", line)):
        return True
    saved: set[str] = set()
    holds_download = False  # the pipe does
    for command in commands_in(line):
        runs, code = command.runs, command.code or ""
        holds_download = holds_download and command.is_piped
        if (
            (holds_download and runs in ("-", "/dev/stdin"))
            or re.match(IS_FETCHED, code or runs)
            or (re.match("https?://", runs) and command.is_one_of(RUNNERS))
            or runs.removeprefix("./") in saved
        ):
            return True
        if command.is_one_of(FETCHERS):
            holds_download = True
            saved.update(_saved_by(command))
    return False


def _saved_by(fetch: Command) -> Iterator[str]:
    words = [unquoted(word) for word in fetch.words]
    keeps_name = fetch.program == "wget" or any(re.fullmatch(r"-\w*O\w*", w) for w in words)
    for before, word in pairwise(words):
        if "://" in word:
            yield from [word.rpartition("/")[2]] if keeps_name and word[-1] != "/" else ()
        elif (
            re.fullmatch(r"(?i)-\w*o|--output(?:-document)?|-outfile|>", before) or word[:1] == ">"
        ):
            yield from filter(None, [word.lstrip(">").removeprefix("./").strip("-")])
