"""Which stretches `lint split` considers, what it calls them, and which it prefers."""

import pytest

from loadlint.fix.preview import Preview
from loadlint.fix.split.outline import Outline, Stretch
from loadlint.fix.split.pages import Move, Namer, pointer, title_of
from loadlint.fix.split.pins import Pins
from loadlint.fix.split.solve import (
    FILE_COST,
    NOTHING,
    PAGE_COST,
    Need,
    Option,
    Saving,
    menu,
    solve,
)
from loadlint.fix.split.source import Sources
from loadlint.text.content import Content, Span
from loadlint.workspace import open_project, open_source
from support import fill


def stretch(title, kind="section", start=0, cost=0):
    return Stretch(kind, Span(start, start + 1), title, level=2, topics=(), cost=cost)


def runs_in(text):
    content = Content(text.encode())
    return list(Outline(content, Pins(content, []), limit=32_768).runs())


def test_a_long_section_ends_a_run_of_short_ones():
    sizes = {"A": 2, "B": 2, "C": 2, "Long": 40, "D": 2, "E": 2}
    text = "# Shop\n\n" + "".join(f"## {name}\n\n{fill(n, name)}\n" for name, n in sizes.items())
    (run,) = runs_in(text)
    assert (run.title, run.topics) == ("A and more", ("A", "B", "C"))
    assert text[slice(*run.span)] == text[text.index("## A") : text.index("\n## Long")]


@pytest.mark.parametrize(
    ("heading", "kind", "title"),
    [
        ("Deploys", "section", "Deploys"),
        ("Deploys", "tail", "Deploys: details"),
        ("Notes on Agents.md", "tail", "Further instructions"),
        ("", "tail", "Further instructions"),
    ],
)
def test_a_page_is_titled_after_its_heading(heading, kind, title):
    assert title_of(stretch(heading, kind), "api/AGENTS.md") == title


@pytest.mark.parametrize("name", ["Deploys", "deploys", "## Deploys", "**Deploys**"])
def test_a_section_may_be_named_as_its_heading_is_written(repo, name):
    repo.stage({"AGENTS.md": f"# Shop\n\n## **Deploys**\n\n{fill(20)}"})
    assert "-> agent-docs/deploys.md" in repo.lint("split", "--section", name).out


def test_a_file_that_must_stay_is_named_only_if_that_matters(repo):
    text = f"# Shop\n\n## Layout\n\n{fill(1000)}\n## Deploys\n\n{fill(250, 'B')}"
    repo.stage({"AGENTS.md": text, "api/AGENTS.md": "Café.\n".encode("cp1252")})
    done = repo.lint("split", "--agent", "codex")
    assert (done.code, "api/AGENTS.md" in done.out) == (0, False)
    done = repo.stage({"AGENTS.md": text.encode() + b"\xe9"}).lint("split", "--agent", "codex")
    assert done.code == 1
    assert "Left as it is: AGENTS.md, because it is not UTF-8." in done.out


def test_a_page_that_frees_little_is_a_last_resort():
    slight = (stretch("Slight", start=0, cost=100), Saving(100, 100))
    solid = (stretch("Solid", start=1, cost=2000), Saving(2000, 2000))
    menus = {"a": menu([slight, solid], size=10_000, launches=1)}

    def moved(amount):
        option = solve(menus, [Need(("a",), "bytes", amount)])["a"]
        return [each.title for each in option.stretches()]

    assert moved(50) == ["Solid"]
    assert moved(2050) == ["Slight", "Solid"]


@pytest.mark.parametrize(
    ("whole_cost", "expected"), [(250, {"a": 200}), (400, {"a": 100, "b": 100})]
)
def test_one_file_does_the_part_of_another_if_that_costs_less(whole_cost, expected):
    def option(size, cost):
        return Option(Saving(size, size), cost, stretch("A"), NOTHING)

    menus = {
        "a": [NOTHING, option(100, 100), option(200, whole_cost)],
        "b": [NOTHING, option(50, 40), option(100, 160)],
    }
    chosen = solve(menus, [Need(("a", "b"), "bytes", 200)])
    assert {file: each.saving.bytes for file, each in chosen.items()} == expected


def test_a_link_to_nothing_keeps_its_aim_on_the_page(repo):
    links = "[out](dist/a.js#L2), [built](build/), [beyond](../../kit/a.md)"
    repo.stage({"api/AGENTS.md": f"# Shop\n\n## Deploys\n\n{links}\n\n{fill(20)}"})
    repo.stage({".gitignore": "dist\nbuild\n", ".loadlint.yaml": "rules: {stale-link: off}"})
    assert repo.lint("split", "--section", "Deploys", "--write").code == 0
    moved = "[out](../dist/a.js#L2), [built](../build/), [beyond](../../../kit/a.md)"
    assert moved in repo.read("api/agent-docs/deploys.md")


@pytest.mark.parametrize(
    ("cost", "launches", "factor"),
    [(0, 1, 1.1), (4000, 1, 1.5), (4000, 16, 5), (49_000, 1, 2), (49_000, 16, 9)],
)
def test_launches_count_by_the_share_of_the_file_that_leaves(cost, launches, factor):
    _, option = menu([(stretch("A", cost=cost), Saving(5000, 5000))], 10_000, launches)
    assert option.cost == pytest.approx(FILE_COST + (cost + PAGE_COST) * factor)


def test_a_pointer_is_a_paragraph_of_its_own(repo):
    repo.stage({"AGENTS.md": f"# Shop\n## Deploys\n{fill(20)}## Tips\n{fill(2, 'B')}"})
    assert repo.lint("split", "--section", "Deploys", "--write").code == 0
    above, middle, below = repo.read("AGENTS.md").split("\n\n")
    assert (above, below) == ("# Shop\n## Deploys", f"## Tips\n{fill(2, 'B')}")
    assert middle.endswith("(agent-docs/deploys.md).")


def test_a_saving_is_what_the_move_really_frees(repo):
    text = f"# Shop\n\n## Deploys\n\n{fill(20, 'é')}\n## Tips\n{fill(2)}"
    with open_source(repo.stage({"api/AGENTS.md": text}).root) as source:
        trial = Preview(open_project(source, [], None), rules=())
        long = Sources(trial, security_rules=(), limit=32_768).open("api/AGENTS.md")
        deploys, saving = next(long.priced())
        left = long.shorten(trial.tree, [deploys], Namer(trial.tree)).data
    assert saving == (len(text.encode()) - len(left), len(text) - len(left.decode()))


def test_a_tail_may_start_anywhere_in_a_later_section():
    text = f"# Shop\n\n## Layout\n\n{fill(50)}\n## Deploys\n\n{fill(20, 'B')}"
    content = Content(text.encode())
    tails = Outline(content, Pins(content, []), limit=1000).tails()
    lengths = [text[slice(*tail.span)].count("\n") for tail in tails if tail.title == "Deploys"]
    assert lengths == list(range(19, 0, -1))


def test_a_pointer_says_that_its_list_of_topics_is_not_whole():
    section = stretch("Cart")._replace(topics=("Tax", "Fees", "@team"))
    words = pointer(Move(section, "agent-docs/cart.md"), "AGENTS.md")
    assert words.endswith(" It covers Tax, Fees and more.")


def test_a_file_counts_the_launches_that_start_with_it(repo):
    repo.stage({f"{folder}AGENTS.md": fill(2, folder) for folder in ("", "api/", "api/db/")})
    with open_source(repo.root) as source:
        trial = Preview(open_project(source, [], None), rules=())
        sources = Sources(trial, security_rules=(), limit=32_768)
        counts = [sources.launches(sources.open(path)) for path in ("AGENTS.md", "api/AGENTS.md")]
    assert counts == [3, 2]


def test_a_short_order_keeps_its_section_in_the_prompt(repo):
    text = (
        f"# Shop\n\n## Rules\n\n{fill(1020)}\n## Workflow\n\n{fill(80, 'W')}\n"
        f"## Checks\n\n{fill(8, 'C')}\n### Mandatory order\n\n- Lint first.\n\n"
        + "".join(f"### Tool {n}\n\n{fill(4, f'T{n}')}\n" for n in range(3))
        + "### Required order\n\n- Test last.\n\n"
        + "".join(f"### Aid {n}\n\n{fill(8, f'U{n}')}\n" for n in range(6))
    )
    assert repo.stage({"AGENTS.md": text}).lint("split", "--write", "--agent", "codex").code == 0
    assert "- Lint first.\n" in repo.read("AGENTS.md")
