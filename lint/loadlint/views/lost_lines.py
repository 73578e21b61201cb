"""Each instruction file's text, in stretches that the same agents lose for the same reason."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from loadlint.losses.shadowed import prose_lines, shadowed_files
from loadlint.project.arrival import in_words
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcome
from loadlint.snapshot.node import Node, by_real
from loadlint.text.content import Span
from loadlint.text.phrases import launched_in, subject
from loadlint.views.map import Overview

Losses = dict[str, list[tuple[FileOutcome, Sequence[Span]]]]  # by reason


class Stretch(NamedTuple):
    first: int  # a line number
    lines: list[str]
    reasons: tuple[str, ...]  # a sentence for each loss


class MarkedFile(NamedTuple):
    file: Node
    losses: Losses

    def stretches(self) -> Iterator[Stretch]:
        content = self.file.content
        reasons: dict[int, dict[str, None]] = defaultdict(dict)
        for why, found in self.losses.items():
            alike = defaultdict(list)
            for outcome, spans in found:
                alike[tuple(spans)].append(outcome)
            for spans, outcomes in alike.items():
                sentence = _sentence(outcomes, why)
                for first, last in map(content.line_range, spans):
                    for number in range(first, last + 1):
                        reasons[number][sentence] = None
        lines = content.text[content.after_bom :].rstrip().split("\n")
        for number, line in enumerate(lines, 1):
            if not line.strip() and number - 1 in reasons:  # a blank line breaks no stretch
                reasons[number] = reasons[number - 1]
        for sentences, group in groupby(
            enumerate(lines, 1), lambda each: tuple(reasons.get(each[0], ()))
        ):
            numbered = list(group)
            yield Stretch(
                numbered[0][0], [line.removesuffix("\r") for _, line in numbered], sentences
            )


def _sentence(outcomes: list[FileOutcome], why: str) -> str:
    folders = [folder for outcome in outcomes for folder in outcome.folders]
    where = "" if "" in folders else f" {launched_in(folders)}"
    return f"{subject([each.agent for each in outcomes], 'loses', 'lose')} this{where}: {why}."


def marked_files(project: Project, overview: Overview) -> list[MarkedFile]:
    """Return the files of the map, those with a loss first. Git-ignored ones are private."""
    losses: dict[str, Losses] = defaultdict(lambda: defaultdict(list))

    def add(outcome: FileOutcome, spans: Sequence[Span]) -> None:
        file, reason = outcome.delivery.file, outcome.delivery.reason
        if reason and spans:
            losses[file.real][in_words(reason)].append((outcome, spans))

    for fate in ("hidden", "switched-off"):
        for loss in shadowed_files(project.outcomes, fate, pointers_count=fate == "hidden"):
            for outcome in loss.outcomes:
                add(
                    outcome,
                    [Span(loss.lines[0].start, loss.lines[-1].end)]
                    if _is_whole(loss.file, loss.lines)
                    else loss.lines,
                )
    for path, outcomes in project.outcomes.by_path.items():
        for outcome in outcomes:
            delivery, state = outcome.delivery, overview.files[path][outcome.agent.name]
            if delivery.fate == "cut":
                add(outcome, delivery.lost_text if state == "cut" else ())
            elif (
                state in ("blocked", "dropped")
                and not delivery.spans
                and delivery.fate != "waiting"
            ):
                add(outcome, [delivery.file.content.trim(delivery.file.content.whole)])
            for span, reason in delivery.omitted:
                if reason.help or reason.cause == "comment":
                    losses[delivery.file.real][in_words(reason)].append((outcome, [span]))
    files = [
        f for f in by_real(map(project.look, overview.files)) if not project.tree.keeps_out(f.real)
    ]
    return sorted(
        (MarkedFile(f, losses.get(f.real, {})) for f in files), key=lambda each: not each.losses
    )


def _is_whole(file: Node, lines: Sequence[Span]) -> bool:
    """Return True if only headings and the like stand between the lost lines."""
    return len(lines) == len(prose_lines(file.content))
