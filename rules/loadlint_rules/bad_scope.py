from collections.abc import Iterator

from loadlint.losses.unmatched_globs import MOST_COUNTED, UnmatchedGlob, unmatched_globs
from loadlint.project.project import Project
from loadlint.rule import Group, Problem
from loadlint.text.paths import name_of
from loadlint.text.settings import span_of
from loadlint_rules._files import as_problem, dropped

SUMMARY = "A rule's front matter can never match, or makes it load always by mistake"
SEVERITY = "warning"
EXPLAINS = ["front-matter", "waiting"]

LANGUAGES = {
    "c": "C", "cpp": "C++", "cs": "C#", "go": "Go", "java": "Java", "js": "JavaScript",
    "kt": "Kotlin", "md": "Markdown", "php": "PHP", "py": "Python", "rb": "Ruby", "rs": "Rust",
    "swift": "Swift", "ts": "TypeScript", "tsx": "TSX",
}  # fmt: skip


def check(project: Project) -> Iterator[Problem]:
    faults = [as_problem(*found) for found in project.scope_faults()]
    faults += dropped(project, "front-matter")
    yield from faults
    explained = {problem.file.real for problem in faults if problem.max_severity != "note"}
    yield from (_problem(e) for e in unmatched_globs(project) if e.file.real not in explained)


def _problem(unmatched: UnmatchedGlob) -> Problem:
    agent, file, glob, variant, beside = unmatched
    problem = Problem(
        file,
        span_of(file.content, glob),
        f"`{glob}` matches no file yet",
        "correct the glob, unless you will add such files",
        (agent.name,),
        matched=glob,
        max_severity="note",
    )
    if not variant:
        return problem
    remedy = f"{variant.why}; write `{variant.glob}`"
    is_prefixed = variant.glob == f"**/{glob}"
    # `*.ts` beside an unmatched `*.tsx` has the same fault, though it matches a file at the root.
    alike = (other for other in beside if other != glob and _is_bare_ending(other))
    if is_prefixed and _is_bare_ending(glob) and (other := next(alike, None)):
        remedy += f", and likewise for each ending such as `{other}`"
    return problem._replace(
        message=f"`{glob}` {_misses(variant.files)}",
        help=remedy,
        max_severity="error",
        group=Group.sharing(f"{variant.why}; write `**/` before each" if is_prefixed else remedy),
    )


def _is_bare_ending(glob: str) -> bool:
    return glob.startswith("*.") and "/" not in glob


def _misses(files: list[str]) -> str:
    if len(files) == 1:
        return f"does not match {files[0]}"
    first, *others = {name_of(path).rpartition(".")[2] for path in files}
    number = f"{len(files):,}" if len(files) < MOST_COUNTED else f"{MOST_COUNTED:,} or more"
    if others or first not in LANGUAGES:
        return f"matches none of the {number} files such as {files[0]}"
    return f"matches none of the {number} {LANGUAGES[first]} files"
