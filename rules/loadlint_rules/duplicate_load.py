from collections.abc import Iterator

from loadlint.loading.plan import Delivery
from loadlint.losses.copies import are_alike
from loadlint.losses.repeated import Repeat, repeats
from loadlint.losses.shadowed import only_points_to
from loadlint.project.mentions import imported_files
from loadlint.project.project import Project, agents_of, names
from loadlint.project.readers import by_most_readers, counterpart, receivers
from loadlint.project.runs import FileOutcome
from loadlint.remedies.bridges import link_or_import
from loadlint.remedies.guides import can_unite, unite
from loadlint.remedies.remedy import Remedy
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.node import Node
from loadlint.text.paths import parent
from loadlint.text.phrases import count, describe_lines, launched_in, subject
from loadlint_rules._files import all_of

SUMMARY = "An agent is sent the same text twice"
SEVERITY = "warning"
COSTLY = 500  # tokens; a smaller repeat is a note


def check(project: Project) -> Iterator[Problem]:
    for repeat in repeats(project):
        earlier, outcomes, spans, is_whole = repeat
        again, agents = outcomes[0].delivery, agents_of(outcomes)
        if _is_bridge(project, again.file):
            continue
        other = (again.importer or earlier.importer) if is_whole else None
        other = other or earlier.file
        folders = [folder for outcome in outcomes for folder in outcome.folders]
        where = "" if "" in folders else f" {launched_in(folders)}"
        where += (
            "" if any(each.delivery.arrives_at_startup for each in outcomes) else " after a read"
        )
        what = "this text" if is_whole else describe_lines(again.file.content, spans)
        remedy = _remedy(project, repeat, again)
        is_costly = repeat.tokens >= COSTLY
        remedy = remedy if is_costly else remedy._replace(fix=None)
        yield Problem(
            again.file,
            all_of(again.file) if is_whole or again.file.link else spans[0],
            f"{subject(agents, 'receives', 'receive')} {what} twice{where}, "
            f"which costs ~{count(repeat.tokens, 'token')}",
            remedy.help,
            names(agents),
            (Related(other.path, 1, "it also comes through this file"),),
            is_minor=not is_costly,
            loss=int(is_costly),
            fix=remedy.fix,
            group=Group.sharing(remedy.help_for_many),
        )


def _remedy(project: Project, repeat: Repeat, again: Delivery) -> Remedy:
    earlier = repeat.earlier
    one, other = (
        each.importer if repeat.is_whole and each.importer else each.file
        for each in (earlier, again)
    )
    is_copy = repeat.is_whole or are_alike(one.content, other.content)
    if is_copy and can_unite(project, one, other) and (united := unite(project, one, other)).fix:
        return united
    if repeat.is_whole:
        return Remedy(_for_whole_text(project, earlier, again))
    kept, spare = sorted(
        (earlier.file, again.file), key=lambda f: (-len(receivers(project, f)), f != earlier.file)
    )
    if set(names(receivers(project, spare))) <= set(names(receivers(project, kept))):
        return Remedy(
            f"take the repeated lines out of {spare.real}", "take the repeated lines out of each"
        )
    if can_unite(project, kept, spare):
        return unite(project, kept, spare)
    return Remedy(
        f"keep the repeated lines in one file that all readers of {kept.path} and {spare.path} get"
    )


def _for_whole_text(project: Project, earlier: Delivery, again: Delivery) -> str:
    """Say which import or copy to remove, so that no other agent loses the text."""
    imported, direct = (again, earlier) if again.importer else (earlier, again)
    if host := imported.importer:
        importing = (each for each in project.outcomes.at(imported.file) if each.delivery.importer)
        if all(_gets_directly(project, each, direct.file) for each in importing):
            return f"remove the import of {imported.file.path} from {host.path}"
        if can_unite(project, host, direct.file):
            return unite(project, host, direct.file).help
        sentence = f"a sentence that says when to read {imported.file.path}"
        return f"replace the import in {host.path} with {sentence}"
    kept, spare = earlier.file, again.file
    if counterpart(project, spare, kept) == kept:
        kept, spare = sorted((kept, spare), key=by_most_readers)
    if imported_files(project, spare, parent(spare.path)):
        return f"take the repeated lines out of {spare.path}, and keep its imports"
    if set(names(receivers(project, spare))) <= set(names(receivers(project, kept))):
        return f"delete {spare.path}"
    words, _ = link_or_import(project, spare.path, kept, link=False)
    return f"replace {spare.path} with {words}"


def _gets_directly(project: Project, importing: FileOutcome, file: Node) -> bool:
    """Return True if each launch that imports the text also gets it without the import."""
    met = project.outcomes.of(importing.agent, file)
    direct = (each for each in met if each.delivery.spans and not each.delivery.importer)
    return set(importing.runs) <= {run for each in direct for run in each.runs}


def _is_bridge(project: Project, file: Node) -> bool:
    """Return True if the file only imports another. Two such files are no duplicates."""
    targets = imported_files(project, file, parent(file.path))
    return any(only_points_to(file.content, target) for target in targets)
