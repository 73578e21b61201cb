from collections import defaultdict
from collections.abc import Iterator, Sequence

from loadlint.loading.agent import Agent
from loadlint.losses.unshared import (
    Audience,
    UnsharedGuide,
    UnsharedRule,
    own_guides,
    unshared_guides,
    unshared_rules,
)
from loadlint.project.project import Project, names
from loadlint.project.readers import receivers
from loadlint.remedies.bridges import add_bridge
from loadlint.remedies.guides import merge, survivor, unite
from loadlint.remedies.remedy import Remedy
from loadlint.remedies.sharing import Sharing, share
from loadlint.rule import Group, Problem, Related
from loadlint.text.paths import join
from loadlint.text.phrases import and_list, count, subject
from loadlint.text.tokens import tokens_in
from loadlint_rules._files import all_of, settle_lines

SUMMARY = "Some agents in use get rules, or most of the guide, and others do not"
SEVERITY = "warning"


def check(project: Project) -> Iterator[Problem]:
    if len(project.agents) < 2:
        return
    audience = Audience(project)
    by_folder = defaultdict(list)
    for rule in unshared_rules(project, audience):
        by_folder[join(rule.folder, rule.declared.pattern.partition("/*")[0])].append(rule)
    for top, rules in by_folder.items():
        yield _for_rules(project, top, rules)
    for guide in unshared_guides(project, audience):
        yield _for_guide(project, guide)


def _among(project: Project, agents: Sequence[Agent]) -> list[Agent]:
    return [agent for agent in project.agents if agent in agents]


def _missing_it(project: Project, lackers: list[Agent]) -> tuple[str, ...]:
    """An assumed agent does not make a finding new, as it would when a fix gives it a guide."""
    return names([agent for agent in lackers if not project.is_assumed(agent)] or lackers)


def _for_rules(project: Project, top: str, rules: list[UnsharedRule]) -> Problem:
    # Where only an assumed agent lacks a rule, nothing shows that anybody misses it.
    missed = [rule for rule in rules if not all(map(project.is_assumed, rule.lackers))]
    first, shown = (missed or rules)[0].file, missed or rules
    holders = _among(project, [agent for rule in shown for agent in rule.holders])
    lackers = _among(project, [agent for rule in shown for agent in rule.lackers])
    sharing = Sharing(project, rules[0].folder)
    obstacles = {rule.file.path: sharing.obstacle(rule) for rule in shown}
    each = "each" if shown[1:] else "it"
    remedy = Remedy(f"say in {sharing.guide.path} when to read {each}, by its path")
    if source := next(
        filter(None, (project.generators.source_of(r.file.path) for r in shown)), None
    ):
        who = and_list(agent.title for agent in lackers)
        remedy = Remedy(f"have your generator write {each} for {who} too")
        first = project.look(source.path) if project.look(source.path).is_file else first
        obstacles = {}
    elif missed and not all(obstacles.values()):
        action = "share them, each with its own scope" if shown[1:] else "share it, with its scope"
        remedy = Remedy(action, fix=share(project, rules))
    size = count(tokens_in(sum(rule.file.content.size for rule in shown)), "token")
    what = f"these {len(shown):,} rules" if shown[1:] else "this rule"
    if any(rule.lackers != lackers for rule in shown):
        counts = (f"{a.title} lacks {sum(a in r.lackers for r in shown):,}" for a in lackers)
        message = f"not every agent gets {what} (~{size}): {and_list(counts, 7)}"
    else:
        message = f"only {subject(holders, 'gets', 'get')} {what} (~{size}); "
        message += f"{subject(lackers, 'does', 'do')} not"
    left = (
        Related(path, 1, f"this rule cannot be shared yet: {why}")
        for path, why in obstacles.items()
        if why
    )
    others = (
        Related(r.file.path, 1, f"{subject(r.lackers, 'lacks', 'lack')} this rule too")
        for r in shown[1:]
        if not obstacles.get(r.file.path)
    )
    return Problem(
        first,
        all_of(first),
        message,
        remedy.help,
        _missing_it(project, lackers),
        (*left, *others),
        matched=top,
        loss=len(shown),
        max_severity="error" if missed else "note",
        fix=remedy.fix,
        certain=True,
        stands_for_all=True,
    )


def _for_guide(project: Project, guide: UnsharedGuide) -> Problem:
    file, folder, lackers, size = guide
    is_missed = not all(map(project.is_assumed, lackers))
    agent = next((each for each in lackers if not project.is_assumed(each)), lackers[0])
    own, kept = own_guides(project, agent, folder), survivor(project, folder) or file
    bridge = project.look(join(folder, agent.main.pattern))
    if not own and bridge.kind == "missing":
        remedy = add_bridge(project, bridge.path, kept, link=True)
    elif file.real == kept.real:
        remedy = unite(project, *own, file)
    else:  # an import in this file would bring its text to nobody
        remedy = merge(project, file, kept)
        if own and not project.outcomes.is_loaded_by(agent, kept):
            remedy = remedy.then(unite(project, *own))
    remedy = remedy if is_missed else remedy._replace(fix=None)
    holders = and_list(agent.title for agent in receivers(project, file))
    what = f"~{count(size, 'token')} of this guide"
    what += f", which reaches only {holders}" if holders else ""
    return Problem(
        file,
        all_of(file),
        f"{subject(lackers, 'lacks', 'lack')} {what}",
        remedy.help,
        _missing_it(project, lackers),
        settle_lines(own[0], file) if own and not remedy.fix else (),
        matched=folder,
        max_severity="error" if is_missed else "note",
        fix=remedy.fix,
        group=Group.sharing(remedy.help_for_many),
        certain=True,
        stands_for_all=True,
    )
