"""The smallest change that would bring text to an agent. Each is tried where it can be."""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.plan import Launch
from loadlint.project.arrival import arriving_lines
from loadlint.project.project import Project
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import depth, inside, join, parent, relative, upwards
from loadlint.text.phrases import and_list, count, folder_name, quote, subject
from loadlint.views.why_query import WhyQuery

MOST_STEPS, MOST_HOSTS = 3, 4
PLAIN = {
    "comment": "move the text out of the comment",
    "encoding": "save {path} as UTF-8",
    "not-a-file": "make {path} a regular file",
    "link": "make {path} a regular file",
    "setting": "change that setting",
    "blank": "write the instructions in {path}, outside any comment",
}


class Remedy(NamedTuple):
    words: str
    outcome: Callable[[], WhyQuery] | None = None  # None where the change is for a person to word
    is_step: bool = False  # it clears one obstacle, behind which another may stand


def help_for(query: WhyQuery, steps: int = MOST_STEPS) -> str | None:
    """Prefer what costs no agent any text, and say so where nothing else works."""
    costly = None
    for words, outcome, is_step in _remedies(query):
        if not outcome:
            return words or None
        then = outcome()
        if then.arrives:
            if not (losers := _losers(query, then)):
                return words
            costly = costly or f"{words}, though {subject(losers, 'loses', 'lose')} other text then"
            continue
        is_further = is_step and steps > 1 and then.obstacle != query.obstacle
        if is_further and (rest := help_for(then, steps - 1)):
            return costly or f"{words}, and {rest}"
    return costly


def _losers(before: WhyQuery, after: WhyQuery) -> list[Agent]:
    def lines(project: Project, agent: Agent) -> set[str]:
        deliveries = project.run(agent, before.launch).plan.deliveries
        return {line for each in deliveries for line in arriving_lines(each)}

    if before.project is after.project:  # only the launch differs
        return []
    return [a for a in before.project.agents if lines(before.project, a) - lines(after.project, a)]


def _remedies(query: WhyQuery) -> Iterator[Remedy]:
    reason, file, folder, right_path = query.obstacle
    show = query.project.environment.show
    if query.file.is_file and not query.text.strip():
        yield Remedy(f"write some text in {show(query.file.path)}, which has none")
    elif folder is not None:
        there = partial(query.launched, Launch(folder, query.launch.reads))
        yield Remedy(f"start it in {folder_name(folder)}", there, is_step=True)
    elif right_path and query.project.look(right_path).kind == "missing":
        moved = partial(query.after, [Edit(right_path, moved_from=file.path)], right_path)
        yield Remedy(f"move {file.path} to {right_path}", moved, is_step=True)
    elif reason.help:
        yield Remedy(reason.help)
    elif reason.cause in PLAIN:
        met_as = (each.file for each in query.met(file) if each.reason == reason)
        yield Remedy(PLAIN[reason.cause].format(path=show((reason.by or next(met_as, file)).path)))
    elif reason.cause in SPECIAL:
        yield from SPECIAL[reason.cause](query, file)
    yield from _other_routes(query)


def _make_room(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    passed = [o for o in query.plan.overflows if any(f.real == file.real for f in o.losers)]
    if worst := max(passed, key=lambda overflow: overflow.excess, default=None):
        largest = sorted(worst.shares, key=lambda share: -share[1])
        files = and_list(query.project.environment.show(each.real) for each, _ in largest)
        size = count(worst.excess, worst.unit)
        what = f"{size} of other text" if query.line else size
        yield Remedy(f"take {what} out of {files} (`lint split` can move it to linked pages)")


def _reword(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    content = file.content
    spans = dict.fromkeys(t.span for each in query.met(file) for t in each.triggers)
    words = (f"{quote(content.slice(s), 40)} on line {content.line_of(s.start)}" for s in spans)
    yield Remedy(f"reword {and_list(words)}")


def _leave_front_matter(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    is_sent = any(each.spans for each in query.met(file))
    yield Remedy("move the text below the front matter" if is_sent else "change that front matter")


def _protect_words(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    line = query.line or file.content.whole
    found = (each for part in query.plan.segments for each in part.imports if each.host == file)
    eaten = [
        e.span for e in found if e.outcome == "eaten" and line.start <= e.span.start < line.end
    ]
    # An import that works needs no help.
    words = and_list(dict.fromkeys(map(file.content.slice, eaten)))
    yield Remedy(f"put {words} in backticks" if eaten else "")


def _wake(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    tests = [t for p in query.plan.segments for due, t in p.waiting if due.file.real == file.real]
    if not tests:
        return
    if touched := [path for path in query.launch.reads if not path.endswith("/")]:
        yield Remedy(f"give {file.path} a glob that matches {touched[0]}")
    paths = (p for p in query.project.tree.everything if inside(p, query.launch.folder))
    if path := next(filter(tests[0], paths), None):
        read = partial(query.launched, Launch(query.launch.folder, (path,)))
        yield Remedy(f"have it read a file that matches, such as {path}", read, is_step=True)
    else:
        yield Remedy(f"correct the globs of {file.path}, which match no file")


def _unhide(query: WhyQuery, file: Node) -> Iterator[Remedy]:
    winner, path = query.obstacle.reason.by, query.file.path
    if not winner or os.path.isabs(winner.path) or os.path.isabs(file.path):
        return
    if winner.content.blank:
        gone = partial(query.after, [Edit(winner.path)], path)
        yield Remedy(f"delete {winner.path}", gone, is_step=True)
    elif parent(winner.path) == parent(file.path):
        yield from _import_into(query, winner, file)
        # Only an override is made to stand for the file, and for the same agents.
        if not query.line and query.project.role_of(winner) == "override":
            edits = [_extended(file, winner.content.text), Edit(winner.path)]
            words = f"merge {winner.path} into {file.path}, and delete {winner.path}"
            yield Remedy(words, partial(query.after, edits, path))


SPECIAL = {
    "cut": _make_room,
    "blocked": _reword,
    "front-matter": _leave_front_matter,
    "import": _protect_words,
    "waiting": _wake,
    "hidden": _unhide,
    "switched-off": _unhide,
    "outranked": _unhide,
}


def _other_routes(query: WhyQuery) -> Iterator[Remedy]:
    file, hosts = query.file, _hosts(query)
    for host in hosts if not os.path.isabs(file.path) else ():
        yield from _import_into(query, host, file)
        if host.kind == "missing" and not any(other.is_file for other in hosts):
            target = relative(file.real, parent(host.path))
            linked = partial(query.after, [Edit(host.path, link=target)], file.path)
            yield Remedy(f"run `{link_command(query, host.path, target)}`", linked)
    for host in sorted(hosts, key=lambda host: not host.is_file):
        copied = partial(query.after, [_extended(host, query.text)], host.path)
        words = f"copy the {'line' if query.line else 'text'} into {host.real}"
        yield Remedy(words, copied, is_step=True)


def link_command(query: WhyQuery, path: str, target: str) -> str:
    """Return what makes a link, when run in the root."""
    has_folder = query.project.look(parent(path)).exists
    making = "" if has_folder else shlex.join(["mkdir", "-p", parent(path)]) + " && "
    return making + shlex.join(["ln", "-s", target, path])


def _import_into(query: WhyQuery, host: Node, file: Node) -> Iterator[Remedy]:
    if imports := query.agent.loader.imports:
        written = "@" + relative(file.real, imports.folder_of(host))
        verb = f"add the line `{written}` to {host.real}"
        words = verb if host.is_file else f"create {host.path} with the line `{written}`"
        yield Remedy(words, partial(query.after, [_extended(host, written)], query.file.path))


def _hosts(query: WhyQuery) -> list[Node]:
    """Return the files that could take the text in, or be made to.

    The nearest above the file comes first, so that the text reaches no further than it must.
    """
    project, here = query.project, query.launch.folder
    sent = (d for d in query.plan.deliveries if d.spans and d.when == "start-up")
    loaded = {d.file.path for d in sent if not d.importer}
    hosts = {
        each.file: each.folder
        for each in project.inventory.files(query.agent)
        if each.file.path in loaded and each.declared.role in ("instructions", "override")
    }
    shared = next(up for up in upwards(here) if inside(query.file.path, up))
    for folder in (shared, here):
        if (main := project.look(join(folder, query.agent.main.pattern))).kind == "missing":
            hosts.setdefault(main, folder)
    nearest = sorted(hosts, key=lambda file: (not inside(shared, hosts[file]), -depth(hosts[file])))
    return [file for file in nearest if file.real != query.file.real][:MOST_HOSTS]


def _extended(file: Node, text: str) -> Edit:
    return Edit(file.real, (file.content.data + b"\n\n" if file.is_file else b"") + text.encode())
