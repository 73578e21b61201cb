"""The fix that makes a file's references follow the renames that git shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loadlint.remedies.remedy import FIX, Fix
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.content import Span, first_bad_byte, replaced

FOLLOW_ALL = f"{FIX} follow the renames"


class Stale(NamedTuple):
    """A dead reference, with the new words for each of its places if it has a successor."""

    problem: Problem
    replacements: Sequence[tuple[Span, str]] = ()


def with_fix(file: Node, what: str, found: list[Stale]) -> Iterator[Problem]:
    """Yield the problems. Those with a successor share one fix, since it rewrites the file."""
    replacements = sorted({each for stale in found for each in stale.replacements})
    fix = None
    if replacements and first_bad_byte(file.content) is None:
        text = replaced(file.content.text, file.content.whole, replacements)
        edit = Edit(file.real, text.encode(errors="surrogateescape"))
        fix = Fix(f"follow the renames in the {what} of {file.real}", (edit,))
    for problem, its_own in found:
        if its_own and fix:
            yield problem._replace(fix=fix, group=Group.sharing(FOLLOW_ALL))
        else:
            yield problem._replace(help=problem.help.removeprefix(FIX).lstrip())
