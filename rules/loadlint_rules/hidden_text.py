from collections.abc import Iterator
from itertools import chain

from loadlint.errors import Severity
from loadlint.project.project import Project
from loadlint.remedies.remedy import Fix
from loadlint.rule import Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.content import first_bad_byte
from loadlint.text.phrases import and_list, count, quote
from loadlint_rules._scan.hidden.characters import InvisibleRun, is_explained, without_meaningless
from loadlint_rules._scan.scan import Scan, begin_scan, scanned
from loadlint_rules._scan.unicode import is_invisible

SUMMARY = "The model reads text that a reviewer cannot see"
SEVERITY = "error"
SECURITY = True
PREPARE = begin_scan

WHAT = {
    "tags": "invisible tag characters carry text",
    "selectors": "invisible variation selectors carry data",
    "zero-width": "zero-width characters carry data",
    "bidi": "a direction override shows a reviewer other text than the model reads",
    "escape": "a terminal escape can hide or rewrite text on screen",
    "splitter": "invisible characters split a word, which defeats a search for it",
    "comment": "a comment that no rendered page shows gives the agent orders",
    "element": "the agent reads text that hidden HTML keeps from a reviewer",
    "padding": "padding pushes text off the screen",
}
REMOVE = "remove it and find out who added it; what the agent should know belongs in plain sight"
SHOW = "write it in plain sight, or remove it"


def check(project: Project) -> Iterator[Problem]:
    for file, scan in scanned(project.loadable):
        if scan.runs or scan.unseen:
            exposure = project.scan_targets.exposure(file)
            doubtful: Severity = "note" if exposure.is_page else "warning"
            found = chain(_characters(file, scan.runs, doubtful), _markup(file, scan, doubtful))
            yield from (problem._replace(loss=exposure) for problem in found)


def _markup(file: Node, scan: Scan, doubtful: Severity) -> Iterator[Problem]:
    for kind, span, text, is_sure in scan.unseen:
        words, max_severity = " ".join(text.split()), doubtful
        if kind == "element":  # a web page may have a use for one, but instructions have none
            max_severity = "warning" if doubtful == "note" else "error"
        yield Problem(
            file,
            span,
            f"{WHAT[kind]}: {quote(words, 160)}",
            REMOVE if is_sure else SHOW,
            matched=words,
            max_severity="error" if is_sure else max_severity,
        )


def _characters(file: Node, found: list[InvisibleRun], doubtful: Severity) -> Iterator[Problem]:
    fix = None
    can_strip = any(run.kind in ("stray", "splitter") for run in found)
    if can_strip and first_bad_byte(file.content) is None:
        edit = Edit(file.real, without_meaningless(file.content, found))
        if edit.data != file.content.data:
            fix = Fix(f"strip stray invisible characters from {file.real}", (edit,))
    for kind, span, decoded in found:
        if kind != "stray":
            source = file.content.slice(span)
            max_severity: Severity = "error"
            if kind == "splitter":  # it hides no text, and a split order is still found
                max_severity = "note" if is_explained(file.content, span) else doubtful
            yield Problem(
                file,
                span,
                f"{WHAT[kind]}: {quote(decoded, 160) if decoded else _code_points(source)}",
                "remove them" if kind == "splitter" else REMOVE,
                matched=decoded or f"{_code_points(source)} {source}",
                max_severity=max_severity,
                fix=fix if kind == "splitter" else None,
            )
    if strays := [run.span for run in found if run.kind == "stray"]:
        source = "".join(map(file.content.slice, strays))
        characters = count(len(source), "stray invisible character")
        message = f"{characters}, hiding nothing: {_code_points(source)}"
        yield Problem(
            file, strays[0], message, "remove them", matched="stray", max_severity="note", fix=fix
        )


def _code_points(source: str) -> str:
    return and_list(f"U+{ord(each):04X}" for each in sorted(filter(is_invisible, set(source))))
