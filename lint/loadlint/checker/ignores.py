"""Matches the config's `ignore` entries to problems."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from loadlint.checker.finding import RawFinding
from loadlint.config.schema import Ignore
from loadlint.rule import Problem
from loadlint.text.content import Span
from loadlint.text.patterns import ConfigGlobs


def matching_ignores(
    entries: Sequence[Ignore], raw_findings: Sequence[RawFinding]
) -> list[list[Ignore]]:
    """Return, for each problem, the entries that match it."""
    if not entries:
        return [[] for _ in raw_findings]
    index = _Index(entries)
    near = [list(index.near(found)) for found in raw_findings]
    # An entry that quotes the flagged words of a security finding matches only such findings.
    exact = [
        [entry for entry in its_own if found.rule.security and _overlaps(entry, found.problem)]
        for found, its_own in zip(raw_findings, near, strict=True)
    ]
    taken = {entry for its_own in exact for entry in its_own}
    return [
        quoting + _loosely_matching(found, [entry for entry in its_own if entry not in taken])
        for found, its_own, quoting in zip(raw_findings, near, exact, strict=True)
    ]


class _Index:
    def __init__(self, entries: Sequence[Ignore]) -> None:
        self._with_path = [entry for entry in entries if entry.path]
        self._paths = ConfigGlobs(entry.path or "" for entry in self._with_path)
        self._anywhere = defaultdict(list)
        for entry in entries:
            if not entry.path:
                self._anywhere[entry.rule].append(entry)

    def near(self, found: RawFinding) -> Iterator[Ignore]:
        """Yield the entries whose rule, path and agent fit."""
        rule, problem = found
        paths = {problem.path, problem.file.path}
        by_path = (self._with_path[n] for path in paths for n in self._paths.covering(path))
        for entry in (*by_path, *self._anywhere.get(rule.id, ())):
            if entry.rule == rule.id and (not entry.agent or entry.agent in problem.agents):
                yield entry


def _overlaps(entry: Ignore, problem: Problem) -> bool:
    """Return True if the entry's `match` occurs in the text and overlaps the flagged words."""
    words, text = _words(entry), problem.file.content.text
    if not problem.span or not words:
        return False
    start, end = problem.span
    margin = 4 * len(words)  # runs of white space shrink to one space
    before = _plain(text[max(start - margin, 0) : start] + "|")[-len(words) : -1]
    after = _plain("|" + text[end : end + margin])[1 : len(words)]
    return words in before + _plain(text[start:end]) + after


def _loosely_matching(found: RawFinding, entries: list[Ignore]) -> list[Ignore]:
    if not any(entry.match for entry in entries):
        return entries
    rule, problem = found
    content, span = problem.file.content, problem.span or Span(0, 0)
    texts = [problem.matched, content.slice(span)]
    # For a security finding, quoting other words of its line is not enough.
    if not rule.security:
        texts += [problem.message, content.slice(content.line_span(content.line_of(span.start)))]
    quotable = "\n".join(map(_plain, texts))
    return [entry for entry in entries if _words(entry) in quotable]


def _words(entry: Ignore) -> str:
    return _plain(entry.match or "").rstrip(".!?")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
