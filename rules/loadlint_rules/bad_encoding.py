import codecs
from collections.abc import Iterator

from loadlint.project.project import Project, agents_of
from loadlint.project.readers import outcomes_for, receivers
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Node
from loadlint.text.content import Span, first_bad_byte
from loadlint.text.phrases import subject
from loadlint_rules._files import dropped

SUMMARY = "An instruction file is not UTF-8, so agents drop or garble it"
SEVERITY = "error"
EXPLAINS = ["encoding"]


def check(project: Project) -> Iterator[Problem]:
    # A file that is not UTF-8 has one finding for all agents, below.
    lost = dropped(project, "encoding")
    yield from (each for each in lost if first_bad_byte(each.file.content) is None)
    for file in project.texts:
        data = file.content.data
        head = data[:200]
        has_wide_mark = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if has_wide_mark or head.count(0) * 3 > len(head):
            span, message = None, f"{_harm(project, file, 'this file')}: it is UTF-16 or UTF-32"
        elif (bad := first_bad_byte(file.content)) is not None:
            start = len(data[:bad].decode())
            span = Span(start, start + 1)
            harm = _harm(project, file, "a character")
            message = f"{harm}: the byte 0x{data[bad]:02X} is not UTF-8"
        else:
            continue
        yield Problem(
            file if span else file._replace(path=file.real),
            span,
            message,
            "save the file as UTF-8",
            project.readers(file),
            group=Group.sharing("save each file as UTF-8"),
            certain=True,
        )


def _harm(project: Project, file: Node, garbled: str) -> str:
    reasons = ((each, each.delivery.reason) for each in outcomes_for(project, file))
    if losers := agents_of(each for each, why in reasons if why and why.cause == "encoding"):
        return f"{subject(losers, 'drops', 'drop')} this whole file"
    readers = receivers(project, file)
    return f"{subject(readers, 'garbles', 'garble') if readers else 'agents garble'} {garbled}"
