from collections.abc import Iterator

from loadlint.errors import Severity
from loadlint.losses.shadowed import prose_lines
from loadlint.project.project import Project, agents_of
from loadlint.remedies.bridges import then_bridge
from loadlint.remedies.places import shell_word, untrack
from loadlint.remedies.remedy import Fix
from loadlint.rule import Problem, Related
from loadlint.text.content import line_set
from loadlint.text.phrases import count, describe_lines, subject, weight
from loadlint_rules._files import all_of

SUMMARY = "A personal AGENTS.override.md is committed, and replaces AGENTS.md for everyone"
SEVERITY = "error"
EXPLAINS = ["hidden"]


def check(project: Project) -> Iterator[Problem]:
    for file in project.with_role("override"):
        if file.content.blank or not (readers := agents_of(project.outcomes.at(file))):
            continue
        tracked = project.tree.is_tracked(file.path)
        shared = project.main_file_beside(file, readers[0])
        name = readers[0].main.pattern
        own = line_set(file.content)
        lost = [span for span, line in shared.content.lines() if line not in own]
        hidden = project.outcomes.losing_to(file)
        related = {each.delivery.file.path: "this file is hidden" for each in hidden}
        loads, remedy = subject(readers, "loads", "load"), untrack(file, shared.path)
        max_severity: Severity = "error"
        if not shared.is_file or shared.content.blank:
            message = f"only {loads} this override, and there is no {name} for the others"
            move = "git mv" if shared.kind == "missing" else "git mv -f"
            remedy = f"run `{move} {shell_word(file.path)} {shell_word(shared.path)}`"
            remedy += then_bridge(project, shared.path)
        elif any(line not in own for _, line in prose_lines(shared.content)):
            lose = subject(readers, "loses", "lose")
            message = f"{lose} {count(len(lost), 'line')} of {shared.path} to this personal file"
            span = lost[0]._replace(end=lost[-1].end)
            related[shared.path] = f"hidden: {describe_lines(shared.content, [span])}"
        else:
            message = f"{loads} this copy, so edits to {shared.path} will not arrive"
            max_severity = "warning"  # nothing is lost yet
        if not tracked:
            remedy = f"delete {file.path} when you are done; only this checkout has it"
        fix = Fix(f"git-ignore {file.path}", untrack=file.path)
        yield Problem(
            file,
            all_of(file),
            message,
            remedy,
            tuple(agent.name for agent in readers),
            tuple(Related(path, 1, text) for path, text in related.items()),
            loss=weight(shared.content, lost),
            max_severity=max_severity if tracked else "note",
            fix=fix if tracked and shared.is_file else None,
        )
