"""Where a page goes, what it is called, how it opens, and the line that points to it."""

import re
from bisect import bisect_right
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.errors import LoadlintError
from loadlint.fix.split.costs import GENERAL_WORDS, ORDER, Cost, is_for_every_task
from loadlint.fix.split.sections import Section
from loadlint.project.generated import is_source
from loadlint.project.project import Project
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span
from loadlint.text.markdown import href
from loadlint.text.paths import join, name_of, upwards
from loadlint.text.phrases import and_list
from loadlint.text.split_pages import ORIGIN, POINTER, USUAL_FOLDER

# Not docs/ at first: that is often the source of a site, which would publish the page.
FOLDERS = (USUAL_FOLDER, "agent_docs", ".agents/docs", "docs/agents", "docs")
OWN_FOLDERS = FOLDERS[:3]
ANY_PAGE = "page"
RESERVED = r"readme|index|con|prn|aux|nul|com\d|lpt\d"
NAME_LENGTH, TOPICS_LENGTH = 48, 200
SMALL_WORDS = r"(?:-(?:a|an|and|the|of|for|to|in|on|or|with|vs|is|when|by|from))+$"
# Numbers, emoji and asides, and what a pointer would turn into markup or an import.
ORNAMENT = r"^[^\w`.]*(?:(?:\d+[.)])+\d* )?| ?\([^()]*\)(?!`)|[:.]$|[][<>@]"
ANY_TASK = "before you start any task"
OCCASIONS = {
    r"tests?|testing": "before you write or run tests",
    r"set ?up|installation|prerequisites|getting started": "when you set up the project",
    r"troubleshooting|debugging|(?:common|known) (?:issues|problems)": "when something fails",
    r"commands|scripts|build(?:ing)?": "before you build or run anything",
    r"releases?|releasing": "before you work on a release",
    r"pull requests?|commits?|contributing": "before you commit or open a pull request",
    r"pitfalls|gotchas|patterns|style": "before you write or change code",
    r"architecture|structure|layout|organi[sz]ation|map|modules|components|files|directories": (
        "before you search the code or add to it"
    ),
}
PLAIN_WORDS = r"\b(?:directory|package|file|folder|module|system|git|process|strategy|reference)\b"
STYLE = r"(?i)\b(?:style|conventions?|standards|principles|practices)\b"
ORDER_ON_COMMITS = rf"(?:{ORDER})[^.\n]{{0,40}}\b(?i:push(?:es)?|commit)\b"
LABEL = r"(?m)^(?:[-*+] +|\d+[.)] +)?\*\*([^*\n]{2,50})\*\*(?:(?<=:\*\*)|:| [-–—(])"
DOING = r"(?i)(?:(before|when|after) \w+|add|creat|writ|work|updat|chang|modify|us|runn)ing "


class Part(NamedTuple):
    """A section that could move to a page."""

    section: Section
    body: Span  # the text that moves. The heading stays
    cost: Cost
    topics: list[str]


class Move(NamedTuple):
    part: Part
    page: str


def folder_for(project: Project, home: str) -> str | None:
    """Return a folder whose pages git would track and loadlint would check."""
    tree, home = project.tree, "" if re.match(r"(?:docs?|website)(?:/|$)", home) else home
    places = ((up, name) for up in upwards(home) for name in OWN_FOLDERS)
    in_use = [name for up, name in places if tree.look(join(up, name)).kind == "folder"]
    for folder in (join(home, name) for name in (*in_use, *FOLDERS)):
        steps, page = map(tree.look, upwards(folder)), join(folder, f"{ANY_PAGE}.md")
        is_plain = all(node.kind in ("folder", "missing") and node.link is None for node in steps)
        is_checked = not project.inventory.skips(page) and not is_source(page)
        if is_plain and is_checked and not tree.ignores_here(page):
            return folder
    return None


class Namer:
    """A source of unused page names, which differ by more than letter case."""

    def __init__(self, tree: Snapshot) -> None:
        self._tree = tree
        self._taken = cache(lambda folder: {name.lower() for name in tree.children(folder)})

    def name(self, section: Section, file: str, folder: str) -> str:
        words, taken = stem_for(section, file), self._taken(folder)
        numbered = (f"{words}-{number}" for number in range(2, len(taken) + 3))
        # A pattern such as `test*` would keep the page out of git.
        others = chain([f"about-{words}", ANY_PAGE], (f"{ANY_PAGE}-{n}" for n in range(2, 100)))
        for name in (f"{stem}.md" for stem in chain([words], numbered, others)):
            if name not in taken and not self._tree.ignores_here(join(folder, name)):
                taken.add(name)
                return join(folder, name)
        raise LoadlintError(f"git ignores every name for a page in {folder}/")


def stem_for(section: Section, file: str) -> str:
    words = _slug(_topic(section.title)) or "notes"
    # The rules of one folder share a folder of pages, and often their headings.
    if name_of(file).lower() not in _instruction_names():
        stem = _slug(name_of(file).partition(".")[0])
        words = words if stem in words else f"{stem}-{words}"
    if re.fullmatch(RESERVED, words) or f"{words}.md" in _instruction_names():
        words += "-notes"
    return words


@cache
def _instruction_names() -> set[str]:
    return {name_of(pattern).lower() for agent in all_agents() for pattern in agent.patterns}


def _slug(title: str) -> str:
    slug = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", title.lower().replace("&", " and "))))
    if len(slug) > NAME_LENGTH:
        whole_words = slug[: NAME_LENGTH + 1].rpartition("-")[0] or slug[:NAME_LENGTH]
        slug = re.sub(SMALL_WORDS, "", whole_words)
    return slug


def _topic(title: str) -> str:
    return re.sub(ORNAMENT, "", title).strip()


def _link(target: str, source: str) -> str:
    """Return a link whose text is the path from the root, as an agent may not know where it is."""
    words = re.sub(r"[][\\*]|(?<![^\W_])_", r"\\\g<0>", target)
    return f"[{words}]({href(target, source)})"


def opening(move: Move, file: Node) -> str:
    """Return the lines above a page's text. They say where it stood."""
    section, body, *_ = move.part
    trail = [*section.ancestors(), section]
    origin = f"{ORIGIN} {_link(file.real, move.page)}."
    if re.search(r"\./|\b(?:above|below|this (?:folder|directory))\b", file.content.slice(body)):
        origin += ' Plain paths and words such as "above" are meant as in that file.'
    if len(trail) == 1 and not section.children:
        return f"# {section.title}\n\n{origin}\n\n"
    headings = "".join(f"{'#' * each.level} {each.title}\n\n" for each in trail if each.level > 1)
    return (
        f"# Instructions: {trail[-1 if trail[0].level > 1 else 0].title}\n\n{origin}\n\n{headings}"
    )


def pointer(move: Move, file: Node) -> str:
    section, body, cost, topics = move.part
    # A narrower occasion would put a condition on rules that had none.
    is_binding = "rules" in cost.holds or re.search(ORDER_ON_COMMITS, file.content.slice(body))
    occasion = _occasion(section)
    occasion = ANY_TASK if is_binding and occasion.startswith("when") else occasion
    verb = "Read and follow it" if is_binding or occasion == ANY_TASK else "Read it"
    covers = f" It covers {and_list(topics, len(topics))}." if topics else ""
    return f"{POINTER} {_link(move.page, file.real)}. {verb} {occasion}.{covers}"


def _occasion(section: Section) -> str:
    topic, above = _topic(section.title), section.ancestors()
    # Only a general title gets a general occasion: "Cache architecture" is about the cache.
    rest = re.sub(f"{GENERAL_WORDS}|{PLAIN_WORDS}", "", topic.lower()).strip()
    for pattern, words in OCCASIONS.items():
        if re.fullmatch(pattern, rest):
            return words
    if is_for_every_task(topic):
        return _occasion(above[-1]) if above else ANY_TASK
    if doing := re.match(DOING, topic):
        return ("" if doing[1] else "before ") + topic[0].lower() + topic[1:]
    # The title of one rule names no task, and the agent that needs the rule would pass it by.
    if re.search(STYLE, " ".join(each.title for each in (*above, section))):
        return ANY_TASK
    is_name = len(topic.split()) <= 4 and not re.match(r"(?i)(?:how|wh\w+|with|for)\b", topic)
    return "when your task involves " + (topic if is_name else f'"{topic}"')


def topics_in(content: Content, section: Section) -> list[str]:
    """Return a section's subheadings, or else the bold labels that start its lines."""
    labels = re.findall(LABEL, content.slice(section.own_text))
    titles = [each.title for each in section.children] or (labels if len(labels) > 2 else [])
    topics = list(dict.fromkeys(filter(None, map(_topic, titles))))
    shown = topics[: bisect_right(list(accumulate(map(len, topics))), TOPICS_LENGTH)]
    return shown if shown == topics or not shown else [*shown, "more"]
