"""`lint context` and `lint map` as JSON. docs/output.md describes each key."""

from collections.abc import Sequence
from typing import Any

from loadlint.report.findings.json import VERSION, dump
from loadlint.report.views.capabilities import as_json
from loadlint.views.capabilities import Capabilities
from loadlint.views.context import Context, FileView, SkillView
from loadlint.views.map import Overview


def _file(file: FileView) -> dict[str, Any]:
    return {
        "path": file.path,
        "real_path": file.real_path,
        "bytes": file.bytes,
        "tokens": file.tokens,
        "fate": file.fate,
        "when": file.when,
        "by": file.by,
        "imported_by": file.imported_by,
        "waits_for": file.waits_for,
        "reason": file.reason,
        "lost_lines": file.lost_lines,
        "lost_headings": file.lost_headings,
        "blocked_by": [{"line": line, "words": words} for line, words in file.blocked_by],
    }


def _skill(skill: SkillView) -> dict[str, Any]:
    return {
        "kind": skill.kind,
        "path": skill.path,
        "real_path": skill.real_path,
        "name": skill.name,
        "listed": skill.listed,
        "description_chars": skill.description_chars,
        "reason": skill.reason,
    }


def _context(context: Context) -> dict[str, Any]:
    budget = context.budget
    return {
        "agent": context.agent,
        "title": context.title,
        "version": context.version,
        "verified": context.verified,
        "folder": context.folder,
        "files": list(map(_file, context.files)),
        "tokens": context.tokens,
        "budget": budget and {"used": budget.used, "limit": budget.limit, "unit": budget.unit},
        "skills": list(map(_skill, context.skills)),
        "skill_tokens": context.skill_tokens,
        "assumptions": context.assumptions,
        "edit": context.edit,
        "failure": context.failure,
    }


def render_contexts(contexts: Sequence[Context], capabilities: Capabilities) -> str:
    return dump(
        {
            "version": VERSION,
            "agents": list(map(_context, contexts)),
            "capabilities": list(map(as_json, capabilities.grants)),
            "unread": [{"path": path, "reason": why} for path, why in capabilities.unread],
        }
    )


def render_overview(overview: Overview) -> str:
    agents = []
    for agent in overview.agents:
        folder, tokens = overview.heaviest[agent.name]
        heaviest = {"folder": folder, "tokens": tokens}
        agents.append(
            {"agent": agent.name, "verified": agent.evidence.verified, "heaviest": heaviest}
        )
    files = [{"path": path, "agents": row} for path, row in overview.files.items()]
    skills = [
        {"path": path, "kind": row.kind, "total": row.total, "listed": row.listed}
        for path, row in overview.skills.items()
    ]
    return dump({"version": VERSION, "agents": agents, "files": files, "skills": skills})
