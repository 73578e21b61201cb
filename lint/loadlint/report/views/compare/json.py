"""A comparison for programs."""

from typing import Any

from loadlint.compare.capabilities import GrantChange
from loadlint.compare.changes import Change
from loadlint.compare.lines import Passage
from loadlint.compare.pages import Host
from loadlint.compare.review import Review
from loadlint.project.arrival import in_words
from loadlint.report.findings.json import VERSION, dump
from loadlint.report.views.capabilities import as_json
from loadlint.text.addresses import without_url_secrets


def render(review: Review) -> str:
    hosts = map(_host, review.hosts)
    return dump(
        {
            "version": VERSION,
            "changes": list(map(_change, review.changes)),
            "capabilities": [*map(_capability, review.capabilities), *hosts],
            "settings": [{"path": path, "keys": keys} for path, keys in review.settings],
            "moved": [
                _place(passage)
                | {
                    "from": without_url_secrets(old),
                    "to": without_url_secrets(new),
                    "copied": is_copy,
                }
                for passage, old, new, is_copy in review.moves
            ],
            "on_demand": [
                {"event": each.event, "path": each.file.real, "lines": each.lines}
                for each in review.on_demand
            ],
            "orphaned": [
                {"agent": agent.name, "path": file.path, "has_own_text": has_own_text}
                for agent, file, has_own_text in review.orphans
            ],
            "unread": [{"path": path, "reason": why} for path, why in review.unread],
        }
    )


def _capability(change: GrantChange) -> dict[str, Any]:
    was = {"was": change.was.text} if change.was else {}
    return {"event": change.event, **as_json(change.grant), **was}


def _host(host: Host) -> dict[str, Any]:
    return {
        "event": "added",
        "kind": "host",
        "path": host.file.real,
        "line": host.line,
        "agents": list(host.agents),
        "text": host.name,
    }


def _change(change: Change) -> dict[str, Any]:
    gained, lost, doubled, undoubled = change.difference
    return {
        "agent": change.agent.name,
        "folder": change.folders[0] or ".",
        "launches": len(change.folders),
        "when": change.when,
        "tokens_before": change.tokens_before,
        "tokens_after": change.tokens_after,
        "gained": [_gain(passage) for passage in gained if not passage.in_part],
        "lost": [_loss(passage) for passage in lost if not passage.in_part],
        "gained_in_part": [_gain(passage) for passage in gained if passage.in_part],
        "lost_in_part": [_loss(passage) for passage in lost if passage.in_part],
        "doubled": list(map(_place, doubled)),
        "undoubled": list(map(_place, undoubled)),
        "skills": [
            {"event": s.event, "kind": s.kind, "name": s.name, "path": s.path, "reason": s.reason}
            for s in change.skills
        ],
    }


def _place(passage: Passage) -> dict[str, Any]:
    return {"path": passage.file.real, "lines": passage.ranges}


def _gain(passage: Passage) -> dict[str, Any]:
    return _place(passage) | {"waits_for": passage.reason and passage.reason.detail}


def _loss(passage: Passage) -> dict[str, Any]:
    reason = in_words(passage.reason) if passage.reason else "it has left the file"
    return _place(passage) | {"reason": reason}
