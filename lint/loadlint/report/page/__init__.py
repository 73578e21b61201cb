"""The map as one HTML page that needs no other file, no script and no network."""

import os
import pkgutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from loadlint import __version__
from loadlint.checker.finding import Report
from loadlint.errors import RANK
from loadlint.loading.plan import Launch
from loadlint.report.escape import printable
from loadlint.report.findings.entries import entries, help_for
from loadlint.report.views.capabilities import listing
from loadlint.text.addresses import without_url_secrets
from loadlint.text.phrases import and_list, count, folder_name
from loadlint.views import map as overview
from loadlint.views.capabilities import capabilities_for
from loadlint.views.costs import Cost, Share, costs
from loadlint.views.lost_lines import MarkedFile, Stretch, marked_files
from loadlint.views.summary import Summary, summarise

TEXT_BYTES = 3_000_000  # of the files' text, with its markup. Several repositories share it
MOST_ROWS = 1000  # of each table or list
MOST_SHARES = 200  # in one bar
LONGEST = 2000  # characters of a message or a capability
LINE_MARKUP = len("<li></li>")
COLOURS = 6  # as in the style sheet
WORDS = {
    "unchecked": "not readable",
    "blocked": "blocked",
    "cut": "cut",
    "start-up": "at start",
    "later": "later",
    "dropped": "dropped",
    "hidden": "hidden",
    "same": "same text",
    "blank": "blank",
    "unread": "not read",
}


class Row(NamedTuple):
    """A repository on the page."""

    name: str
    summary: Summary
    body: str  # HTML, from `body`
    error: str | None = None


@cache
def _templates() -> Environment:
    def shown(value: object) -> object:
        is_text = isinstance(value, str) and not isinstance(value, Markup)
        return printable(str(value).expandtabs(4)) if is_text else value

    templates = Environment(
        loader=FunctionLoader(lambda name: (pkgutil.get_data(__name__, name) or b"").decode()),
        autoescape=True,
        finalize=shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": "{:,}".format, "count": count, "folder": folder_name}
    templates.filters["plain"] = without_url_secrets
    return templates


def render(report: Report, *, verbose: bool = False) -> str:
    name = os.path.basename(report.project.tree.root)
    return whole([Row(name, summarise(report), body(report, "", verbose, 1))])


def whole(rows: Sequence[Row]) -> str:
    return _templates().get_template("page.html").render(rows=rows, version=__version__) + "\n"


def body(report: Report, prefix: str, verbose: bool, repositories: int) -> str:
    """Return one repository's part. `prefix` keeps its anchors apart from those of the others."""
    project, most = report.project, max(MOST_ROWS // repositories, 50)
    table = overview.describe(project, only_in_use=True)
    bars = list(costs(project, table.heaviest))
    files = marked_files(project, table)
    texts = list(_within(files, TEXT_BYTES // repositories, most))
    granted = capabilities_for(project, Launch(""), [])
    # The page is passed around, so it quotes nothing from a git-ignored file.
    is_private = project.tree.keeps_out
    grants = (each for each in granted.grants if not is_private(each.file.real))
    new = [each for each in report.findings if each.new and not is_private(each.path)]
    shown = [each for each in new if verbose or each.severity != "note"]
    found = sorted(entries(shown), key=lambda entry: -RANK[entry[0].severity])
    paths = dict.fromkeys(share.path for bar in bars for share in bar.shares if share.path)
    values: dict[str, Any] = {
        "prefix": prefix,
        "source": report.source,
        "most": most,
        "longest": LONGEST,
        "bars": [(bar, _by_file(bar.shares)) for bar in bars],
        "scale": max([1, *(max(bar.tokens + bar.cut, bar.limit or 0) for bar in bars)]),
        "colours": {path: at % COLOURS for at, path in enumerate(paths)},
        "sections": _costliest(bars),
        "table": table,
        "words": WORDS,
        "meanings": {state: meaning for state, (_, meaning) in overview.STATES.items()},
        "real": {path: project.look(path).real for path in table.files},
        "texts": texts,
        "anchors": {each.file.real: at for at, (each, _, _) in enumerate(texts)},
        "left_out": [each.file.real for each in files[len(texts) :]],
        "capabilities": listing(grants, granted.unread),
        "findings": [(entry, help_for(entry)) for entry in found],
        "notes": len(new) - len(shown),
        "private": [path for path in table.files if is_private(path)],
        "read_nothing": report.read_nothing,
        "and_list": and_list,
    }
    return _templates().get_template("repository.html").render(values)


def _by_file(shares: list[Share]) -> list[tuple[str, int, list[Share]]]:
    """Group a bar's sections by file. With very many, the bar shows only the files."""
    files = [(path, list(own)) for path, own in groupby(shares, key=lambda share: share.path)]
    is_few = len(shares) <= MOST_SHARES
    return [(path, sum(s.tokens for s in own), own if is_few else []) for path, own in files]


def _costliest(bars: Sequence[Cost]) -> list[tuple[Share, list[str], str]]:
    """Return each section with the agents that start with it, and the folder in which they do."""
    payers: dict[tuple[str, int], list[tuple[Share, Cost]]] = defaultdict(list)
    for bar in bars:
        for share in bar.shares:
            payers[share.path, share.line or share.tokens].append((share, bar))
    found = [
        (
            max((share for share, _ in each), key=lambda share: share.tokens),
            list(dict.fromkeys(bar.agent.title for _, bar in each)),
            min(bar.folder for _, bar in each),
        )
        for each in payers.values()
    ]
    return sorted(found, key=lambda each: -each[0].tokens)


def _within(
    files: Sequence[MarkedFile], room: int, most: int
) -> Iterator[tuple[MarkedFile, list[Stretch], int]]:
    """Yield the files that fit, with their stretches and the number of lines left out."""
    for each in files[:most]:
        if room <= 0:
            return
        kept, left_out = [], 0
        for stretch in each.stretches():
            room -= 200 + sum(map(len, stretch.reasons)) if room > 0 else 0
            fitting = 0
            for line in stretch.lines:
                if room > 0:
                    room -= len(escape(printable(line)).encode()) + LINE_MARKUP
                    fitting += room > 0
            if fitting:
                kept.append(stretch._replace(lines=stretch.lines[:fitting]))
            left_out += len(stretch.lines) - fitting
        yield each, kept, left_out
