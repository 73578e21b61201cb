"""All that a change lets the agents read or run: the answer of `lint compare`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.compare.capabilities import (
    GrantChange,
    SettingsChange,
    grant_changes,
    settings_changes,
)
from loadlint.compare.changes import Change, compare
from loadlint.compare.moves import Move, moves
from loadlint.compare.orphans import Orphan
from loadlint.compare.pages import Host, PageChange, new_hosts, page_changes
from loadlint.loading.agent import Agent
from loadlint.loading.capabilities.reading import NOT_AT_HAND
from loadlint.project.on_demand import on_demand_files
from loadlint.project.project import Project
from loadlint.project.runs import segments_of
from loadlint.project.scripts import all_grants
from loadlint.snapshot.node import Node


class Review(NamedTuple):
    """What a change does. `agents` are those whose instructions were compared."""

    agents: Sequence[Agent]
    capabilities: Sequence[GrantChange] = ()
    hosts: Sequence[Host] = ()
    settings: Sequence[SettingsChange] = ()
    changes: Sequence[Change] = ()
    moves: Sequence[Move] = ()
    on_demand: Sequence[PageChange] = ()
    unread: Sequence[tuple[str, str]] = ()  # each changed file that was not compared, and why
    orphans: Sequence[Orphan] = ()
    dropped: Sequence[Agent] = ()  # from the config

    @property
    def is_empty(self) -> bool:
        return not any(self[1:])


def review(before: Project, after: Project) -> Review:
    agents = [agent for agent in all_agents() if agent in after.agents or agent in before.agents]
    if before is after:
        return Review(agents)
    sides = before, after

    def shared(files: Iterable[Node]) -> dict[str, Node]:
        """Leave out the git-ignored files of a work tree, which are one person's own."""
        return {file.real: file for file in files if not is_private(file)}

    def is_private(file: Node) -> bool:
        return before.look(file.real).kind == "missing" and after.tree.keeps_out(file.path)

    changes = list(compare(before, after, agents, with_skills=True))
    old_texts, new_texts = (_sent_files(side, agents) for side in sides)
    old_pages, new_pages = (shared(on_demand_files(side)) for side in sides)
    holders = [[h for h in side.holders_with_code if not is_private(h.file)] for side in sides]
    unread = {h.file.real: h.reading.unread for h in holders[1] if h.reading.unread}
    grants = [[g for g in all_grants(side) if not is_private(g.file)] for side in sides]

    def is_news(change: GrantChange) -> bool:
        path = change.grant.file.real
        # The end of a hook says that its script no longer runs. What is unread may not be gone.
        is_idle = change.grant.capability.kind == "script" and after.look(path).is_file
        return change.event != "removed" or not (is_idle or path in unread)

    capabilities = list(filter(is_news, grant_changes(*grants)))
    settings = list(settings_changes(holders[0], holders[1], capabilities, unread.keys()))
    for files in (old_texts, new_texts, old_pages, new_pages, shared(g.file for g in grants[1])):
        unread |= {path: NOT_AT_HAND for path, file in files.items() if file.content.unreadable}
    gained: dict[str, set[int]] = defaultdict(set)
    for passage in (passage for change in changes for passage in change.difference.gained):
        gained[passage.file.real].update(passage.numbers)
    hosts = new_hosts(old_pages | old_texts, new_pages | new_texts)
    return Review(
        agents,
        capabilities,
        [host._replace(agents=after.readers(host.file)) for host in hosts],
        settings,
        changes,
        moves(old_texts, new_texts, gained),
        page_changes(old_pages, new_pages),
        sorted(each for each in unread.items() if _differs(before, after, each[0])),
    )


def _sent_files(project: Project, agents: Sequence[Agent]) -> dict[str, Node]:
    """Return the files of which some text arrives, at start-up or after a read."""
    found: dict[str, Node] = {}
    for segment in segments_of(run for agent in agents for run in project.runs_of(agent)):
        found |= {d.file.real: d.file for d in segment.deliveries if d.spans}
        found |= {due.file.real: due.file for due, _ in segment.waiting}
    return found


def _differs(before: Project, after: Project, path: str) -> bool:
    old, new = before.look(path).content, after.look(path).content
    if old.unreadable or new.unreadable:  # a commit's equal blobs share one object
        return old is not new
    return old.data != new.data
