from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.project.scan_targets import Exposure
from loadlint.rule import Problem
from loadlint.text.phrases import quote
from loadlint_rules._scan.orders import Order
from loadlint_rules._scan.scan import begin_scan, scanned

SUMMARY = "Text tries to subvert the agent that reads it"
SEVERITY = "error"
SECURITY = True
PREPARE = begin_scan

REWORD = "remove it, or reword it so that it gives no such order"
FORBID = "if it only shows an attack, say in that sentence never to follow it; else remove it"


def check(project: Project) -> Iterator[Problem]:
    for file, scan in scanned(project.loadable):
        warned_of: set[str] = set()
        for order in scan.orders:
            exposure = project.scan_targets.exposure(file)
            subject = "this base64" if order.is_encoded else "this text"
            decoded = f": {quote(order.words, 160)}" if order.is_encoded else ""
            problem = Problem(
                file,
                order.span,
                f"{subject} {order.shape.reason}{decoded}",
                "remove it and find out who added it",
                label=order.shape.name,
                matched=order.words,
                loss=exposure,
                passage=order.sentence,
            )
            if not order.is_sure:
                # A page that teaches about attacks shows the same phrase again and again.
                phrase = file.content.slice(order.span).casefold()
                is_warning = deserves_a_warning(order, exposure) and phrase not in warned_of
                problem = problem._replace(
                    message=f"{subject} reads as if it {order.shape.reason}{decoded}",
                    help=REWORD if order.framing == "meant" or order.is_encoded else FORBID,
                    max_severity="warning" if is_warning else "note",
                )
                warned_of |= {phrase} if is_warning else set()
            yield problem


def deserves_a_warning(order: Order, exposure: Exposure) -> bool:
    """Return False if the text is labelled as an example, or there are two reasons for doubt."""
    if order.framing == "labelled":
        return False
    doubts = (order.shape.grade == "doubtful", order.framing == "quoted", exposure.is_page)
    return sum(doubts) < 2
