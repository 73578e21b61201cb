from collections import Counter, defaultdict
from collections.abc import Iterator

from loadlint.losses.budget import Overspend, overspends
from loadlint.project.project import Project, names
from loadlint.rule import Problem, Related
from loadlint.text.phrases import and_list, count, launched_in, subject

SUMMARY = "An agent starts with more tokens than the config's budget allows"
SEVERITY = "error"
LARGEST = 3


def check(project: Project) -> Iterator[Problem]:
    over = defaultdict(list)
    for each in overspends(project):
        over[each.run.agent.name, each.key].append(each)
    # A launch that exceeds both limits is reported for the lower one.
    heaviest = {}
    for launches in sorted(over.values(), key=lambda launches: -launches[0].limit):
        worst = max(launches, key=lambda each: each.run.startup_tokens)
        heaviest[worst.run] = worst
    alike = defaultdict(list)
    for each in heaviest.values():
        run, files = each.run, tuple(file.real for file, _ in each.shares)
        cutter = run.agent.name if run.plan.overflows else None
        alike[each.key, run.launch.folder, files, run.startup_skills.tokens, cutter].append(each)
    return (_problem(project, group) for group in alike.values())


def _problem(project: Project, group: list[Overspend]) -> Problem:
    worst = max(group, key=lambda each: each.run.startup_tokens)
    tokens, skills = worst.run.startup_tokens, worst.run.startup_skills
    agents, excess = [each.run.agent for each in group], tokens - worst.limit
    sizes: Counter[str] = Counter()
    for file, size in worst.shares:
        sizes[file.real] += size
    places = {path: f"takes {count(size, 'token')}" for path, size in sizes.most_common(LARGEST)}
    sources = (sizes + Counter({"the skill listing": skills.tokens})).most_common(LARGEST)
    action = f"move {count(excess, 'token')} to linked pages"
    if skills.tokens >= worst.limit:
        wordiest = max(skills.skills, key=lambda each: (each.listed, len(each.description)))
        places = {wordiest.file.real: "has the longest entry in the listing", **places}
        action = "shorten the skills' descriptions" if wordiest.description else "keep fewer skills"
    # A finding in a skipped file would be dropped, and the budget with it.
    shown = (project.look(path) for path in places if not project.inventory.skips(path))
    file = next(shown, project.config.file or project.look(next(iter(places))))
    where = f" {launched_in([worst.run.launch.folder])}" if worst.run.launch.folder else ""
    return Problem(
        file,
        file.content.line_span(1),
        f"{subject(agents, 'starts', 'start')} {count(excess, 'token')} over the `{worst.key}` "
        f"budget{where}, mostly from {and_list(source for source, _ in sources)}",
        action,
        names(agents),
        tuple(Related(path, 1, words) for path, words in places.items() if path != file.real),
        label=f"the launch takes {tokens:,} tokens, and the budget is {worst.limit:,}",
        matched=worst.key,
        loss=excess,
        stands_for_all=True,
    )
