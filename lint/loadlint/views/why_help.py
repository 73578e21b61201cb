"""What `lint why` tells a person to do about text that does not arrive.

Where `lint check` reports the loss, the help is that finding's. Otherwise the help is another
launch, or a remedy that has been tried on the models.
"""

import os
from collections.abc import Iterator

from loadlint.checker.judging import find, judge
from loadlint.checker.registry import all_rules
from loadlint.compare.changes import compare
from loadlint.fix.split.helps import with_split_helps
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Launch, Reason
from loadlint.project.project import Project
from loadlint.project.readers import has_role
from loadlint.remedies.bridges import add_bridge, add_import
from loadlint.remedies.remedy import Fix, Remedy
from loadlint.rule import Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import depth, inside, join, upwards
from loadlint.text.phrases import folder_name, subject
from loadlint.views.why_query import WhyQuery

MOST_HOSTS = 4
# Helps for the losses that no rule reports: deliberate ones, and those in the home folder.
BY_CAUSE = {
    "blank": "write the instructions in {path}, outside any comment",
    "blocked": "reword what the agent's scan refuses; `lint context` shows the words",
    "comment": "move the text out of the comment",
    "cut": "shorten {path}, or what the agent gets before it",
    "encoding": "save {path} as UTF-8",
    "front-matter": "move the text below the front matter",
    "link": "make {path} a regular file",
    "not-a-file": "make {path} a regular file",
    "setting": "change that setting",
}


def help_for(query: WhyQuery, *, may_move: bool = True) -> str | None:
    """Return the help, if any. `may_move` allows one that starts the agent in another folder."""
    reason, file, folder, _ = query.obstacle
    show = query.project.environment.show
    if query.file.is_file and not query.text.strip():
        return f"write some text in {show(query.file.path)}, which has none"
    if folder is not None and may_move:
        there = query.launched(Launch(folder, query.launch.reads))
        rest = "" if there.arrives else help_for(there, may_move=False)
        if rest is not None:
            return f"start it in {folder_name(folder)}{rest and ', and ' + rest}"
    # A waiting rule is usually no fault, so the help names a read that loads it.
    if reason.cause == "waiting" and (read := _read_that_brings(query, file)):
        return read
    if found := help_from_check(query, file, reason) or reason.help:
        return found
    if reason.cause in BY_CAUSE:
        met_as = (each.file for each in query.met(file) if each.reason == reason)
        return BY_CAUSE[reason.cause].format(path=show((reason.by or next(met_as, file)).path))
    return None if reason.cause == "import" else _best_way_in(query)


def help_from_check(query: WhyQuery, file: Node, reason: Reason) -> str | None:
    """Return the help of the finding that reports this loss, if there is one."""
    project, agent = query.project, query.agent.name
    if project.environment.home:  # a check never reads the home
        project = Project(Environment(project.tree, project.config), project.chosen)

    def is_about(problem: Problem, concerned: Node | None) -> bool:
        files = (problem.file, *(each for each, _ in problem.lost))
        paths = {each.real for each in files} | {place.path for place in problem.related}
        return bool(concerned and agent in problem.agents and concerned.real in paths)

    rules = [rule for rule in all_rules() if reason.cause in rule.explains]
    raw_findings = find(project, rules)
    judged = with_split_helps(project, all_rules(), judge(project, raw_findings))
    found = [each.problem for each in judged] + [each.problem for each in raw_findings]
    if reason.cause == "import":  # a file may have several broken imports
        line = query.line or file.content.whole
        found = [each for each in found if each.span and line.start <= each.span.start < line.end]
    own = (each for each in found if is_about(each, file))
    blamed = (e for e in found if is_about(e, reason.by) and e.file == reason.by and not e.lost)
    ranked = sorted([*own, *blamed], key=lambda problem: problem.file.real != file.real)
    if not ranked:
        return None
    other, help = ranked[0].file, ranked[0].help
    is_clear = other.real == query.file.real or other.path in help or "`lint " in help
    return help if is_clear else f"in {other.path}: {help}"


def _read_that_brings(query: WhyQuery, file: Node) -> str | None:
    waiting = (pair for segment in query.plan.segments for pair in segment.waiting)
    if not (tests := [test for due, test in waiting if due.file.real == file.real]):
        return None
    if touched := [path for path in query.launch.reads if not path.endswith("/")]:
        return f"give {file.path} a glob that matches {touched[0]}"
    paths = (p for p in query.project.tree.everything if inside(p, query.launch.folder))
    path = next((each for each in paths if tests[0](each)), None)
    return path and f"have it read a file that matches, such as {path}"


def _best_way_in(query: WhyQuery) -> str | None:
    """Prefer a remedy that costs no agent any text, and say so where no other works."""
    costly = None
    for remedy, path in _ways_in(query):
        if remedy.fix and (after := query.after(remedy.fix.edits, path)).arrives:
            changes = compare(query.project, after.project, query.project.agents)
            if not (losers := [change.agent for change in changes if change.difference.lost]):
                return remedy.action
            cost = f"though {subject(losers, 'loses', 'lose')} other text then"
            costly = costly or f"{remedy.action}, {cost}"
    return costly


def _ways_in(query: WhyQuery) -> Iterator[tuple[Remedy, str]]:
    """Yield each remedy with the path at which the text would then stand."""
    project, file, hosts = query.project, query.file, _hosts(query)
    is_ignored = project.tree.keeps_out(file.path)
    if os.path.isabs(file.path) or has_role(file.path, "personal", "override") or is_ignored:
        return  # one person's text stays out of the team's files
    for host in hosts:
        if host.is_file and query.agent.loader.imports:
            yield add_import(host, file), file.path
        elif not host.is_file and not any(other.is_file for other in hosts):
            yield add_bridge(project, host.path, file, link=False), file.path
    for host in sorted(hosts, key=lambda host: not host.is_file):
        action = f"copy the {'line' if query.line else 'text'} into {host.real}"
        before = host.content.data + b"\n\n" if host.is_file else b""
        edit = Edit(host.real, before + query.text.encode())
        yield Remedy(action, fix=Fix(action, (edit,))), host.path


def _hosts(query: WhyQuery) -> list[Node]:
    """Return the files, existing or new, that could import or hold the text.

    The nearest above the file comes first, so that the text applies no more widely than it must.
    """
    project, here = query.project, query.launch.folder
    sent = (d for d in query.plan.deliveries if d.arrives_at_startup)
    loaded = {d.file.path for d in sent if not d.importer}
    hosts = {
        each.file: each.folder
        for each in project.inventory.files(query.agent)
        if each.file.path in loaded and each.declared.role == "instructions"
    }
    shared = next((up for up in upwards(here) if inside(query.file.path, up)), "")
    for folder in (shared, here):
        if (main := project.look(join(folder, query.agent.main.pattern))).kind == "missing":
            hosts.setdefault(main, folder)
    nearest = sorted(hosts, key=lambda file: (not inside(shared, hosts[file]), -depth(hosts[file])))
    return [file for file in nearest if file.real != query.file.real][:MOST_HOSTS]
