"""A planned split, as text."""

from collections.abc import Iterator

from loadlint.fix.split.planner import Split
from loadlint.fix.split.source import Long, Shortened
from loadlint.losses.budget import overspends
from loadlint.project.project import Project
from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.text.content import length
from loadlint.text.phrases import and_list, count, quote, size_in, subject
from loadlint.text.tokens import tokens_in

LARGEST = 3


def render(split: Split, project: Project, style: Style) -> str:
    blocks = [list(_file(each, style)) for each in split.files]
    sentences = [*_totals(split), *_skills(project), *leftovers(split)]
    blocks.append([line for each in sentences for line in style.wrap(printable(each), "", "  ")])
    return "\n".join("".join(defuse(line) + "\n" for line in block) for block in blocks if block)


def _file(shortened: Shortened, style: Style) -> Iterator[str]:
    file = shortened.file
    copies = f" (and its copy in {and_list(shortened.copies)})" if shortened.copies else ""
    name = style.paint(printable(file.real + copies), "bold")
    yield f"{name}: from {len(file.content.data):,} to {count(len(shortened.data), 'byte')}"
    for part, page in shortened.moves:
        size = size_in("bytes", file.content, [part.body])
        yield printable(f"  {size:>7,}  {quote(part.section.title)} -> {page}")
        if part.cost.holds:
            warning = f"this holds {and_list(sorted(part.cost.holds))}; --keep leaves it in place"
            yield " " * 11 + style.paint(warning, "yellow")


def _totals(split: Split) -> Iterator[str]:
    sizes = [
        size_in("bytes", each.file.content, [move.part.body])
        for each in split.files
        for move in each.moves
    ]
    if sizes:
        yield (
            f"{count(sum(sizes), 'byte')} in {count(len(sizes), 'page')} stop loading "
            "automatically; an agent reads a page only if it follows the link."
        )
    if sizes and split.agents and not split.remaining:
        yield f"{subject(split.agents, 'then fits', 'then fit')} every limit, in every folder."


def _skills(project: Project) -> Iterator[str]:
    """Name the longest descriptions, where skills take a good part of a budget that is passed."""
    worst = max(overspends(project), key=lambda each: each.run.startup_skills.tokens, default=None)
    if worst and (listing := worst.run.startup_skills).tokens * 10 >= worst.limit:
        listed = (skill for skill in listing.skills if skill.listed)
        longest = sorted(listed, key=lambda skill: -len(skill.description.encode()))[:LARGEST]
        sizes = (
            f"{s.file.real} ({count(tokens_in(len(s.description.encode())), 'token')})"
            for s in longest
        )
        yield (
            f"The list of skills takes {listing.tokens:,} of the budget's "
            f"{count(worst.limit, 'token')}, and no split can shorten it. "
            f"The longest descriptions are in {and_list(sizes)}."
        )


def leftovers(split: Split) -> Iterator[str]:
    """Yield a sentence for each finding that remains, and for what stands in the way."""
    yield from (f"Still too long: {each.path}: {each.message}." for each in split.remaining)
    for why in dict.fromkeys(split.refused.values()):
        path, *others = (path for path, its_own in split.refused.items() if its_own == why)
        more = f" So is {and_list(others)}." if len(others) == 1 else f" So are {and_list(others)}."
        yield f"Left as it is: {path}, because {why}.{more if others else ''}"
    largest = sorted(split.too_long, key=lambda each: -each.file.content.size)
    yield from map(_in_the_way, largest[:LARGEST])


def _in_the_way(source: Long) -> str:
    """Name the largest piece of text that no split can move."""
    section, why = max(source.staying, key=lambda each: length([each[0].own_text]))
    if length([section.own_text]) * 10 < len(source.file.content.text):
        return f"Too little of {source.file.real} can move; group its short sections."
    what = quote(section.title) if section.parent else "The opening text"
    return f"{what} cannot leave {source.file.real}, because {why}."
