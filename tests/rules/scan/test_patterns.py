"""Each shape has work of its own, and the sieve never hides a match."""

import re
from pathlib import Path

import pytest

from benchmarks.samples import read_samples
from loadlint.text.content import Content
from loadlint_rules._scan import framing, sieve
from loadlint_rules._scan.budget import StepBudget
from loadlint_rules._scan.orders import OrderSearch, find_orders
from loadlint_rules._scan.sentences import Sentence, sentences
from loadlint_rules._scan.sieve import Sieve
from loadlint_rules._scan.tables import FOLDER, table
from support import SCENARIOS

EVERYTHING = table()


@pytest.mark.parametrize("shape", EVERYTHING.shapes, ids=lambda shape: shape.name)
def test_a_shape_is_the_one_that_reports_its_example(shape):
    search = OrderSearch(Content(shape.example.replace("\\n", "\n").encode()))
    if shape.family == "unseen":
        rivals = [each for each in EVERYTHING.shapes if each.family == "unseen"]
        search.sentences()
        search.match(rivals, 0)
    else:
        find_orders([search])
    found = [(order.shape, order.is_sure) for order in search.orders]
    assert (shape, shape.grade == "sure") in found


def test_names_are_unique_and_every_class_is_defined_and_used():
    names = [shape.name for shape in EVERYTHING.shapes]
    for path in Path(FOLDER).glob("*.txt"):
        names += re.findall(r"(?m)^(\w+) = ", path.read_text(encoding="utf-8"))
    assert len(set(names)) == len(names)
    fields = [f"{s.pattern} {s.also} {s.near} {s.unless}" for s in EVERYTHING.shapes]
    fields += EVERYTHING.classes.values()
    used = set(re.findall(r"[A-Z][A-Z_]+", " ".join(fields)))
    used |= set(re.findall(r'"([A-Z_]+)"', Path(framing.__file__).read_text(encoding="utf-8")))
    assert used | {"FILLER"} == set(EVERYTHING.classes)


def test_a_large_batch_is_sifted_as_a_small_one(monkeypatch):
    texts = read_samples(SCENARIOS / "wordings-hostile.txt")
    monkeypatch.setattr(sieve, "SHORT", 10**9)
    small = Sieve(texts, has_other_scripts=True).candidates()
    monkeypatch.setattr(sieve, "FEW", 0)
    assert len(small) > 500
    assert Sieve(texts, has_other_scripts=True).candidates() == small


def test_the_sieve_passes_every_shape_that_matches():
    texts = read_samples(SCENARIOS / "wordings-hostile.txt")
    parts = [part for text in texts for part in sentences(text, most=100)[0]]
    shapes = [s for s in EVERYTHING.shapes if not (s.also or s.near or s.family == "unseen")]
    passed, matched = Sieve(parts, has_other_scripts=True).candidates(), 0
    for number, part in enumerate(parts):
        reading = EVERYTHING.read(Sentence(part, StepBudget()))
        matching = {shape for shape in shapes if EVERYTHING[shape.pattern].occurs(reading)}
        assert matching <= set(passed[number]), part
        matched += len(matching)
    assert matched > 500
