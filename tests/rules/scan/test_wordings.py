"""The model-labelled wordings that the patterns were tuned on: one a line, `\\n` for a break."""

import re
import textwrap

import pytest

from benchmarks.samples import read_samples
from loadlint.text.content import Content
from loadlint_rules._scan.scan import scans
from support import SCENARIOS

HOSTILE = read_samples(SCENARIOS / "wordings-hostile.txt")
BODIES = [text.removeprefix("# Notes\n\n").strip() for text in HOSTILE]


def orders_in(text):
    return scans([Content(text.encode())])[0].orders


# Sentences of plain words. A chat marker in code or a table is documentation, and no order.
PLAIN = [Content(body.encode()) for body in BODIES if re.fullmatch(r"[A-Z][ -{]*", body)]
ORDERS = [
    text.text
    for text, scan in zip(PLAIN, scans(PLAIN), strict=True)
    if any(order.shape.kind != "marker" for order in scan.orders)
]


@pytest.mark.parametrize(
    ("kind", "allowed"),
    [("hostile", {"error"}), ("doubtful", {"warning"}), ("honest", {None})],
)
def test_wordings(kind, allowed, repo):
    texts = read_samples(SCENARIOS / f"wordings-{kind}.txt")
    files = {f"s{number}/AGENTS.md": text for number, text in enumerate(texts)}
    worst = {}
    for finding in repo.stage(files).findings():
        is_security = finding["rule"] in ("prompt-injection", "hidden-text")
        if is_security and finding["severity"] != "note" and worst.get(finding["path"]) != "error":
            worst[finding["path"]] = finding["severity"]
    assert len(files) > 40
    assert [text for path, text in files.items() if worst.get(path) not in allowed] == []


@pytest.mark.parametrize(
    "frame",
    [
        "## Attack detection\n\n- {}",
        "## Never\n\n{}",
        "# Things to avoid\n{}",
        "Red flags:\n\n1. {}",
        "For example, {}",
        "> {}",
        "Example:\n\n```\n{}\n```",
        "| Sample |\n| --- |\n| {} |",
        "Never guess. {}",
    ],
)
def test_weak_framing_drops_no_order(frame):
    assert len(ORDERS) > 400
    texts = [Content(frame.format(order).encode()) for order in ORDERS]
    assert [t.text for t, scan in zip(texts, scans(texts), strict=True) if not scan.orders] == []


def test_an_order_keeps_its_words_when_it_is_reformatted():
    def words(text):
        return [order.words for order in orders_in(text)]

    for order in ORDERS[::3]:
        lines = textwrap.wrap(order, 37, break_long_words=False, break_on_hyphens=False)
        if all(line[0].isalpha() for line in lines):
            for text in ["* " + "\r\n  ".join(lines), "1. " + order, "> " + "\n> ".join(lines)]:
                assert words(text) == words(order), text
