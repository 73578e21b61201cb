"""`lint context` for a terminal: 80 columns, and readable without colour."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from loadlint.report.escape import defuse, printable
from loadlint.report.style import Style
from loadlint.report.views.capabilities import HEADING, listing
from loadlint.snapshot.node import Node
from loadlint.text.phrases import and_list, count, folder_name, quote
from loadlint.text.tokens import tokens
from loadlint.text.width import width
from loadlint.views.capabilities import Capabilities
from loadlint.views.context import Context, FileView

COLUMNS = 80
PATH_WIDTH = 45
BAR_WIDTH = 20
SHOWN_PER_FATE = 8
SHOWN_GROUPS = 12
LABELS = {"switched-off": "off", "duplicate": "repeat", "unchecked": "unread"}
COLOURS = {
    **dict.fromkeys(["loaded", "start-up", "listed"], "green"),
    **dict.fromkeys(["waiting", "later"], "cyan"),
    **dict.fromkeys(["blank", "unchecked"], "yellow"),
    **dict.fromkeys(["cut", "blocked", "dropped", "hidden", "switched-off"], "red"),
}


def render_contexts(
    contexts: Sequence[Context], capabilities: Capabilities, others: Sequence[str], style: Style
) -> str:
    """Return a block for each agent, and a note on `others`, the agents that are not shown."""
    style = style._replace(columns=COLUMNS)
    blocks = ["\n".join(_context(context, style)) for context in contexts]
    blocks += ("\n".join(_loose_skill(file, style)) for file in capabilities.loose_skills)
    if capabilities.grants or capabilities.unread:
        blocks.append("\n".join(_capabilities(capabilities, style)))
    if others:
        note = f"No sign of {and_list(others)} here; --agent shows one."
        blocks.append("\n".join(style.wrap(note, "", "")))
    return defuse("\n\n".join(blocks) + "\n")


def _loose_skill(file: Node, style: Style) -> list[str]:
    size = count(tokens(file.content, (file.content.whole,)), "token")
    words = f"This folder is a skill. Once installed and used, it sends {file.real} (~{size})."
    return style.wrap(printable(words), "", "  ")


def _capabilities(capabilities: Capabilities, style: Style) -> Iterator[str]:
    yield style.paint(HEADING, "bold")
    for words in listing(capabilities.grants, capabilities.unread):
        yield from style.wrap(printable(words), "  ", "    ")


def _context(context: Context, style: Style) -> Iterator[str]:
    def paragraph(label: str, text: str) -> list[str]:
        return style.wrap(printable(text), f"  {label:<9}", " " * 11)

    folder = folder_name("" if context.folder == "." else context.folder)
    heading = printable(f"{context.title} {context.version}, launched in {folder}")
    yield from style.wrap(heading, "", "  ", "bold")
    if context.failure:
        yield from paragraph("fails", f"refuses to start: {context.failure}")
        return
    shown: Counter[str] = Counter()
    for file in context.files:
        is_minor = file.waits_for or file.fate in ("skipped", "duplicate")
        shown[file.fate] += bool(is_minor)
        if not is_minor or shown[file.fate] <= SHOWN_PER_FATE:
            yield from _file(file, style)
    hidden = {fate: number - SHOWN_PER_FATE for fate, number in shown.items()}
    if more := [f"{number:,} more {fate}" for fate, number in hidden.items() if number > 0]:
        yield from paragraph("...", f"{and_list(more, 7)}; --format json lists all")
    if not context.files:
        yield "  no instruction files"
    total = f"~{count(context.tokens, 'token')}"
    if budget := context.budget:
        filled = min(-(-BAR_WIDTH * budget.used // max(budget.limit, 1)), BAR_WIDTH)
        bar = f"[{'#' * filled:.<{BAR_WIDTH}}]"
        yield from paragraph("budget", f"{bar} {budget.used:,} of {budget.limit:,} {budget.unit}")
    yield from paragraph(
        "sent", total if budget else f"{total}; the agent has no limit on the total"
    )
    yield from _skills(context, style)
    for assumption in context.assumptions:
        yield from paragraph("assumes", assumption)
    yield from paragraph("edit", f"{context.edit}, to instruct this agent here")


def _skills(context: Context, style: Style) -> Iterator[str]:
    """Yield the lines on skills, grouped by whether they are listed and why not."""
    if not context.skills:
        return
    kinds = Counter(skill.kind for skill in context.skills if skill.listed)
    total = and_list(count(number, kind) for kind, number in kinds.items())
    total = f"{total} listed, ~{count(context.skill_tokens, 'token')}" if kinds else "none listed"
    yield from style.wrap(total, f"  {'skills':<9}", " " * 11)
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for skill in context.skills:
        fate = "unlisted" if not skill.listed else "partly" if skill.cause else "listed"
        alike[fate, skill.cause or ""].append(skill.name)
    for (fate, cause), names in sorted(alike.items())[:SHOWN_GROUPS]:
        first, *rest = style.wrap(printable(and_list(names, SHOWN_PER_FATE)), " " * 11, " " * 11)
        yield "  " + style.paint(f"{fate:<9}", COLOURS.get(fate, "dim")) + first[11:]
        yield from rest
        if cause:
            yield from style.wrap(printable(cause), " " * 13, " " * 13, "dim")
    if len(alike) > SHOWN_GROUPS:
        yield f"  {'...':<9}and more; --format json lists all"


def _file(file: FileView, style: Style) -> Iterator[str]:
    fate = LABELS.get(file.fate, file.fate)
    label = "  " + style.paint(f"{fate:<9}", COLOURS.get(file.fate, "dim"))
    path = file.path if file.real_path == file.path else f"{file.path} -> {file.real_path}"
    *head, last = hard_wrap(printable(path), COLUMNS - 12)
    if width(last) > PATH_WIDTH:
        head, last = [*head, last], ""
    sizes = f"{file.bytes:>9,} B {f'~{file.tokens:,}':>7} tok"
    for number, line in enumerate([*head, f"{pad(last, PATH_WIDTH)}{sizes}"]):
        yield (" " * 11 if number else label) + line
    if details := "; ".join(_file_notes(file)):
        yield from style.wrap(printable(details), " " * 13, " " * 13, "dim")


def _file_notes(file: FileView) -> Iterator[str]:
    if file.imported_by:
        yield f"imported by {file.imported_by}"
    if file.lost_lines:
        numbers = and_list(f"{first}-{last}" for first, last in file.lost_lines)
        titles = and_list((quote(title, 40) for title in file.lost_headings), 5)
        yield f"loses lines {numbers} ({titles})" if titles else f"loses lines {numbers}"
    if file.blocked_by:
        places = (f"{quote(words, 40)} on line {n}" for n, words in file.blocked_by)
        yield f"blocked by {and_list(places)}"
    if file.by and not file.reason:
        verbs = {"duplicate": "same as", "switched-off": "switched off by"}
        yield f"{verbs.get(file.fate, 'hidden by')} {file.by}"
    if file.reason:
        yield file.reason
    if file.waits_for:
        yield f"waits for {file.waits_for}" if file.fate == "waiting" else f"on {file.waits_for}"
    elif file.when == "on-read":
        yield "after a read"


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def hard_wrap(text: str, columns: int) -> list[str]:
    lines = [""]
    for character in text:
        if width(lines[-1] + character) > columns:
            lines.append("")
        lines[-1] += character
    return lines
