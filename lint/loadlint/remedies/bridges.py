"""Remedies that bring one file's text to more agents, through a link or an import."""

import re

from loadlint.loading.agent import Agent
from loadlint.losses.retold import retells
from loadlint.losses.shadowed import prose_lines
from loadlint.project.mentions import imported_files, mentions
from loadlint.project.project import Project
from loadlint.project.readers import declaration, known_readers
from loadlint.remedies.remedy import FIX, Fix, Remedy
from loadlint.snapshot.node import Edit, Node
from loadlint.text import markdown
from loadlint.text.content import line_ending
from loadlint.text.paths import inside, join, name_of, parent, relative, upwards
from loadlint.text.phrases import count
from loadlint.text.tokens import tokens_in

MANY_TOKENS = 5_000  # an import that adds more says so
SITE_SIGNS = """
    mkdocs.yml docs.json mint.json book.toml hugo.toml _config.yml conf.py .vitepress .vuepress
    docusaurus.config.js docusaurus.config.ts astro.config.mjs
""".split()
SITE_FOLDERS = ("docs", "content", "pages", "src/content", "src/pages")
ABOUT_THE_GUIDE = (
    r"(?i)(?=.*\b(?:it|they|those|there|here|(?:this|that) (?:file|document))\b)"
    r"(?=.*\b(?:instruct|rules|guid|source of truth|read\b|refer|canonical|points?\b))"
)
MAY_BE_PUBLISHED = "it lies in a documentation site, which may publish it"


def owners(path: str) -> list[Agent]:
    """Return the agents whose main file has this name."""
    return [agent for agent in known_readers(path) if path.endswith(agent.main.pattern)]


def _owner_imports(path: str) -> bool:
    return bool(owners(path)) and all(agent.loader.imports for agent in owners(path))


def can_import(project: Project, path: str, source: Node) -> bool:
    """Return True if `@source` in the file at `path` brings each reader the text exactly once."""
    if not _owner_imports(path) or " " in source.path:
        return False
    for agent in project.agents:
        declared = declaration(agent, path)
        if not declared or project.is_assumed(agent) or agent in owners(path):
            continue
        expands = bool(agent.loader.imports and declared.imports)
        if expands and project.outcomes.is_loaded_by(agent, source):
            return False
        if not (expands or agent.opens_mentions or declaration(agent, source.path)):
            return False
    return True


def import_line(path: str, source: Node) -> str:
    written = relative(source.path, parent(path))
    # Not every agent takes `@.name` for a path.
    return f"@./{written}" if written[0] == "." and written[:3] != "../" else f"@{written}"


def imports(host: Node, source: Node) -> bool:
    return f"@{relative(source.path, parent(host.path))}" in host.content.text.replace("@./", "@")


def link_or_import(project: Project, path: str, source: Node, *, link: bool) -> tuple[str, Edit]:
    """Describe a file that brings in `source`, and return its edit. `link` is a preference."""
    if project.tree.makes_links:
        link = link or not can_import(project, path, source)
    else:
        link = not _owner_imports(path)
    if link:
        target = relative(source.path, parent(path))
        return f"a link to {target}", Edit(path, link=target)
    line = import_line(path, source)
    ending = line_ending(source.content.text)
    return f"a file with the line {line}", Edit(path, (line + ending).encode())


def add_bridge(project: Project, path: str, source: Node, *, link: bool) -> Remedy:
    """Add a file at `path` that links to `source` or imports it."""
    words, edit = link_or_import(project, path, source, link=link)
    # Through a link in another folder, an @path that names nothing today may name a file.
    is_moved = parent(path) != parent(source.path) and _owner_imports(path)
    if edit.link and is_moved and imported_files(project, source, parent(path)):
        return Remedy(f"write {path}, with a line that says to read {source.path}")
    # Through a link, an agent that has no imports would get the source's as plain text.
    is_plain = not mentions(source.content) or _owner_imports(path)
    if edit.link and not (project.tree.makes_links and is_plain):
        return Remedy(
            f"move the prose from {source.path} into a new {path}, and import that in its place"
        )
    fix = Fix(f"add {path}", (edit,))
    if _is_in_a_site(project, path):
        fix = fix._replace(notes=(f"note: {path}: {MAY_BE_PUBLISHED}",))
        return Remedy(f"add {path}, {words} ({MAY_BE_PUBLISHED})", fix=fix)
    return Remedy(f"add {path}, {words}", f"add a {name_of(path)} beside each", fix)


def _is_in_a_site(project: Project, path: str) -> bool:
    """Return True if a site generator takes the folder's Markdown files for pages."""
    folder = parent(path)
    is_likely = re.search(r"(?i)doc|site|content|pages|book|blog|www", folder)
    for top in upwards(folder) if is_likely else ():
        for sign in (name for name in SITE_SIGNS if project.tree.holds(join(top, name))):
            has_own_folder = sign.startswith(("mkdocs", "docusaurus", "hugo", "astro"))
            if not has_own_folder or any(inside(folder, join(top, each)) for each in SITE_FOLDERS):
                return True
    return False


def is_mere_pointer(file: Node, target: Node) -> bool:
    """Return True if the file says nothing but where the instructions are."""
    if file.link or file.real == target.real or file.content.size >= 1500:
        return False
    text = " ".join(line for _, line in prose_lines(file.content))
    # A link or a path that leads to the guide becomes one word.
    name = re.escape(name_of(target.path))
    text = re.sub(rf"\[[^][]*\]\([./]*{name}\)|`?[\w./@<>-]*{name}`?", "GUIDE", text)
    has_own_title = "GUIDE" not in text or len(re.findall(r"(?m)^#+ ", file.content.text)) > 1
    if has_own_title or re.search(r"`|\w\.md|\w/\w|://", text):
        return False
    clauses = re.split(
        r"(?<=[.!?;。])\s+|\s[-*] |,? (?:but|then|except|also) |, and (?=\w+ \w+ )", text
    )
    return all("GUIDE" in each or re.match(ABOUT_THE_GUIDE, each) for each in filter(None, clauses))


def add_import(host: Node, source: Node) -> Remedy:
    """Add a line to `host` that imports `source`."""
    line = import_line(host.path, source)
    if host.link:  # its target is a page that has other readers
        lines = f"{line} and {import_line(host.path, host._replace(path=host.real))}"
        return Remedy(f"replace the link {host.path} with a file of two lines, {lines}")
    edit = Edit(host.path, _with_line_on_top(host, line).encode())
    action = f"add the line {line} to {host.path}"
    if (added := tokens_in(source.content.size)) > MANY_TOKENS:
        action += f" ({count(added, 'token')} more at each start: first move reference text"
        action += " out with `lint split --section`)"
    if retells(host, source):
        action += f"; then delete the lines there that say what {source.path} says"
        return Remedy(action)  # the import alone would send both wordings
    fix = Fix(f"import {source.path} in {host.path}", (edit,))
    return Remedy(action, f"add the line {line} to each {name_of(host.path)}", fix)


def repeats_much_of(host: Node, source: Node) -> bool:
    ours, theirs = ({line for _, line in prose_lines(each.content)} for each in (host, source))
    return 5 * sum(map(len, ours & theirs)) > sum(map(len, theirs))


def _with_line_on_top(file: Node, line: str) -> str:
    """Return the file's text with the line added below its front matter and title."""
    text, ending = file.content.text, line_ending(file.content.text)
    start = markdown.body_start(file.content)
    if text.startswith("# ", start):
        start = text.find("\n", start) + 1 or len(text)
    before, after = text[:start], text[start:]
    if before.strip("\ufeff"):
        before += ending if before.endswith("\n") else 2 * ending
    gap = ending if after and not after.startswith(ending) else ""
    return before + line + ending + gap + after


def then_bridge(project: Project, path: str) -> str:
    """Return a further step for a move to `path`, if another agent's file would switch it off."""
    for agent in project.agents:
        name = agent.main.pattern
        if agent.loader.imports and name != name_of(path) and declaration(agent, path):
            mains = (project.look(join(up, name)) for up in upwards(parent(path)))
            if "/" not in name and any(file.is_file for file in mains):
                return f"; then {FIX} bring it to {agent.title}"
    return ""
