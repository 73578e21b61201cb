"""Where a page goes, what it is called, and the line that points to it."""

import re
from functools import cache
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import quote

from loadlint.agents import all_agents
from loadlint.fix.split.outline import Stretch
from loadlint.snapshot.base import Snapshot
from loadlint.text.paths import join, name_of, parent, relative, upwards
from loadlint.text.phrases import and_list

# Not docs/ at first: that is often the source of a site, which would publish the page.
FOLDERS = ("agent-docs", "agent_docs", ".agents/docs", "docs/agents", "docs")
OWN_FOLDERS = FOLDERS[:3]
ANY_PAGE = "page"
RESERVED = r"readme|index|con|prn|aux|nul|com\d|lpt\d"
NAME_LENGTH, TOPICS_LENGTH = 48, 200
SMALL_WORDS = r"(?:-(?:a|an|and|the|of|for|to|in|on|or|with|vs|is|when|by|from))+$"
NUMBER = r"^(?:\d+[.)])+\d* "
OCCASIONS = (
    (r"tests?|testing|fixtures", "Before you write or run tests"),
    (r"commands|scripts|building|running", "Before you build or run anything"),
    (r"set ?up|installation|prerequisites|quick ?start", "To set up the project"),
    (r"troubleshooting|debugging|common (?:issues|problems)", "When something fails"),
    (r"releases?|releasing", "Before you work on a release"),
    (r"pull requests?|commits?|contributing", "Before you commit or open a pull request"),
    (r"cod(?:e|ing) (?:style|conventions|standards)|pitfalls|gotchas", "Before you change code"),
    (
        r"architecture|entry points|repo(?:sitory)? map"
        r"|(?:project|repo|repository|directory|code|source) (?:structure|layout|overview)",
        "To find your way around the code",
    ),
)


class Move(NamedTuple):
    stretch: Stretch
    page: str


def folder_for(tree: Snapshot, home: str) -> str | None:
    """Return a folder for pages that git would track. Prefer a name that is already in use."""
    places = ((up, name) for up in upwards(home) for name in OWN_FOLDERS)
    present = [name for up, name in places if tree.look(join(up, name)).kind == "folder"]
    for folder in (join(home, name) for name in (*present, *FOLDERS)):
        steps = (tree.look(step) for step in upwards(folder))
        is_plain = all(node.kind in ("folder", "missing") and node.link is None for node in steps)
        if is_plain and not tree.ignores(join(folder, f"{ANY_PAGE}.md")):
            return folder
    return None


class Namer:
    """A source of unused page names, which differ by more than letter case."""

    def __init__(self, tree: Snapshot) -> None:
        self._tree = tree
        self._taken = cache(lambda folder: {name.lower() for name in tree.children(folder)})

    def name(self, stretch: Stretch, file: str, folder: str) -> str:
        words, taken = stem_for(stretch, file), self._taken(folder)
        # A pattern such as `test*` would keep the page out of git.
        stems = (words, f"about-{words}")
        stem = next((s for s in stems if not self._tree.ignores(join(folder, f"{s}.md"))), ANY_PAGE)
        names = chain([f"{stem}.md"], (f"{stem}-{number}.md" for number in count(2)))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        return join(folder, name)


def stem_for(stretch: Stretch, file: str) -> str:
    words = _slug(title_of(stretch, file)) or "notes"
    # The rules of one folder share a folder of pages, and often their headings.
    if name_of(file).lower() not in _instruction_names():
        stem = _slug(name_of(file).partition(".")[0])
        words = words if stem in words else f"{stem}-{words}"
    if re.fullmatch(RESERVED, words) or f"{words}.md" in _instruction_names():
        words += "-notes"
    return words


def title_of(stretch: Stretch, file: str) -> str:
    if stretch.kind != "tail":
        return stretch.title
    if not stretch.title or name_of(file).lower() in stretch.title.lower():
        return "Further instructions"
    return f"{stretch.title}: details"


@cache
def _instruction_names() -> set[str]:
    return {name_of(pattern).lower() for agent in all_agents() for pattern in agent.patterns}


def _slug(title: str) -> str:
    bare = re.sub(rf"{NUMBER}|\([^()]*\)|['’]", "", title.lower().replace("&", " and "))
    slug = "-".join(re.findall(r"[^\W_]+", bare) or re.findall(r"[^\W_]+", title.lower()))
    if len(slug) > NAME_LENGTH:
        whole_words = slug[: NAME_LENGTH + 1].rpartition("-")[0] or slug[:NAME_LENGTH]
        slug = re.sub(SMALL_WORDS, "", whole_words)
    return slug


def href(target: str, source: str) -> str:
    """Spell a link from one file to another."""
    path = relative(target, parent(source))
    return re.sub(r"[\s()<>#?%\\]", lambda match: quote(match[0]), path)


def link(target: str, source: str) -> str:
    """Return a link whose text is the path from the root, as an agent may not know where it is."""
    words = re.sub(r"[][\\*]|(?<![^\W_])_", r"\\\g<0>", target)
    return f"[{words}]({href(target, source)})"


def pointer(move: Move, file: str) -> str:
    stretch, page = move.stretch, link(move.page, file)
    covers = f" It covers {topics}." if (topics := _topics(stretch)) else ""
    if stretch.kind == "run":
        return f"More sections are in {page}; read it when a task touches one of them.{covers}"
    if stretch.kind == "tail":
        return f"This continues in {page}; read it before you work in this area.{covers}"
    verb = "read and follow" if stretch.is_mandatory else "read"
    return f"{_occasion(stretch.title)}, {verb} {page}.{covers}"


def _occasion(title: str) -> str:
    fitting = (words for pattern, words in OCCASIONS if re.search(rf"(?i)\b(?:{pattern})\b", title))
    # A longer title names a narrower topic than any of these.
    return (len(title.split()) <= 3 and next(fitting, "")) or "Before you work on this topic"


def _topics(stretch: Stretch) -> str:
    bare = (re.sub(rf"{NUMBER}| \([^()]*\)|[:.]$", "", topic) for topic in stretch.topics[:30])
    topics = list(dict.fromkeys(bare))
    shown: list[str] = []
    for topic in topics:
        if sum(map(len, [*shown, topic])) <= TOPICS_LENGTH and "@" not in topic:
            shown.append(topic)
    if shown and (len(shown) < len(topics) or len(stretch.topics) > 30):
        shown.append("more")
    return and_list(shown, len(shown))
