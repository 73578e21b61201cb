import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from loadlint.errors import Severity
from loadlint.loading.skills.skill import SKILL_FILE
from loadlint.project.capabilities import Grant
from loadlint.project.mentions import PATH
from loadlint.project.project import Project
from loadlint.project.scripts import missing_scripts
from loadlint.remedies.remedy import FIX
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.history import Removal
from loadlint.text.content import Span
from loadlint.text.paths import join, name_of, parent, relative
from loadlint_rules._references import spotting
from loadlint_rules._references.context import is_stated
from loadlint_rules._references.fate import fate_of
from loadlint_rules._references.named_skills import NamedSkills
from loadlint_rules._references.places import Text, is_made_later, readings, texts
from loadlint_rules._references.renaming import Stale, with_fix
from loadlint_rules._references.targets import Targets

SUMMARY = "A path, script, target or skill that the text names has existed and is gone"
SEVERITY = "warning"

BY_HAND = "write what replaced it, or else remove the instruction"
ADD_IT = "add the file, or else remove the instruction"


class _Missing(NamedTuple):
    """A mention that leads to nothing in the checked tree."""

    written: str
    places: dict[str, str]  # each path that it may mean, with the folder that it then counts from


def check(project: Project) -> Iterator[Problem]:
    skills, targets = NamedSkills(project), Targets(project)
    found = [
        (text, list(_missing_paths(project, text)), list(_missing_names(skills, text)))
        for text in texts(project)
    ]
    wanted = {p for _, paths, names in found for each in paths + names for p in each.places}
    scripts = list(_missing_scripts(project))
    wanted.update(path for _, _, path in scripts)
    gone = project.tree.history().removals(wanted) if wanted else {}  # one search serves them all
    yield from (_stale_hook(project, *script) for script in scripts)
    for text, paths, names in found:
        stale = (each for missing in paths if (each := _stale_path(project, text, missing, gone)))
        yield from with_fix(text.file, "paths", list(stale))
        yield from filter(None, (_stale_name(project, text, missing, gone) for missing in names))
        yield from () if text.is_shipped else _stale_commands(project, targets, text)


def _missing_scripts(project: Project) -> Iterator[tuple[Grant, str, str]]:
    for grant in project.grants:
        for written, path in missing_scripts(project, grant):
            if not is_made_later(project, path):
                yield grant, written, path


def _stale_hook(project: Project, grant: Grant, written: str, path: str) -> Problem:
    fate = fate_of(project, path)
    remedy = "add the script, or else remove the hook"
    if fate and fate.successor:
        remedy = "write the new path in the hook"
    return Problem(
        grant.file,
        grant.span,
        f"this hook runs `{written}`, which {fate.words if fate else 'is not in the repository'}",
        remedy,
        tuple(agent.name for agent in grant.holder.agents),
        matched=written,
        group=Group.sharing(remedy),
        hides_line=True,
        certain=True,
    )


def _missing_paths(project: Project, text: Text) -> Iterator[_Missing]:
    file, holds = text.file, project.tree.holds
    for written in spotting.paths(file.content):
        if written[0] != "/" and holds(join(parent(file.real), written.rstrip("/"))):
            continue  # the usual case, which needs no other reading
        places = readings(file, written.removeprefix("@"))
        if not places or any(map(holds, places)) or _is_import(project, text, written):
            continue
        if text.is_shipped:  # any path but one from its own folder may mean its user's project
            places = {path: start for path, start in places.items() if start == parent(file.real)}
        # Outside code, "and/or" is words.
        if places and (
            not re.fullmatch(r"\w+/\w+", written) or _spans(text, written, in_code=True)
        ):
            yield _Missing(written, places)


def _is_import(project: Project, text: Text, written: str) -> bool:
    """Return True if `broken-import` reports the path."""
    if text.is_skill or not (written[0] == "@" and PATH.match(written[1:])):
        return False
    return any(agent.loader.imports for agent in project.agents if agent.name in text.readers)


def _missing_names(skills: NamedSkills, text: Text) -> Iterator[_Missing]:
    for written in () if text.is_shipped else spotting.names(text.file.content):
        if places := skills.places(written):
            yield _Missing(written, dict.fromkeys(places, ""))


def _spans(text: Text, written: str, *, in_code: bool) -> list[Span]:
    spans = spotting.places_of(text.file.content, written)
    return spotting.in_code(text.file.content, spans) if in_code else spans


def _stated(text: Text, spans: list[Span]) -> list[Span]:
    return [span for span in spans if is_stated(text.file.content, span)]


def _stale_path(
    project: Project, text: Text, missing: _Missing, gone: Container[str]
) -> Stale | None:
    written, places = missing
    if not (path := next(filter(gone.__contains__, places), None)):
        problem = _never_there(project, text, missing)
        return Stale(problem) if problem else None
    spans = _spans(text, written, in_code=bool(re.fullmatch(r"[^/]+|\w+/\w+", written)))
    if not (spans := _claims(project, text, spans, places)) or not (fate := fate_of(project, path)):
        return None
    # The text may mean a file that is there, and have left out the first folders of its path.
    slashes = written.removeprefix("./").strip("/").count("/")
    alike = _ending_with(project, written)
    if alike[1:] or (alike and alike != [fate.successor] and slashes < 2):
        return None
    is_vague = alike or slashes < (2 if text.is_skill else 1)
    if is_vague and not _named_in(project, text, written, fate.removal):
        return None
    if alike and _says_where(text, spans[0], written, alike):
        return None
    # A skill may speak of any project's files, and git forgets a tool's folder once it is empty.
    is_general = not slashes and (alike or text.is_skill) and not written.startswith("./")
    is_a_place = written.endswith("/") and (
        re.match(r"\.\w", written) or (text.is_skill and slashes < 2)
    )
    if is_general or (is_a_place and not fate.successor):
        return Stale(_problem(text, spans[0], written, fate.words, "note"))
    problem = _problem(text, spans[0], written, fate.words)
    if not fate.successor or not fate.is_same_thing:
        return Stale(problem)
    if not re.fullmatch(r"[\w./@+-]+", fate.successor):
        return Stale(problem)  # another name would need quoting, which depends on its place
    new = _respelled(written, places[path], fate.successor)
    lines = dict.fromkeys(text.file.content.line_of(span.start) for span in spans)
    others = tuple(Related(text.file.real, line, "it stands here too") for line in [*lines][1:10])
    problem = problem._replace(help=f"{FIX} write `{new}`", related=others)
    return Stale(problem, [(span, new) for span in spans])


def _says_where(text: Text, span: Span, written: str, paths: list[str]) -> bool:
    """Return True if the words nearby name the folder from which the path does work."""
    near = text.file.content.text[max(span.start - 200, 0) : span.end + 200].replace(written, "")
    tail = written.lstrip("@").removeprefix("./").rstrip("/")
    folders = (name_of(path.removesuffix("/" + tail)) for path in paths[:20])
    return any(re.search(rf"(?:/|cd ){re.escape(f)}\b|\b{re.escape(f)}/", near) for f in folders)


def _claims(project: Project, text: Text, spans: list[Span], places: Iterable[str]) -> list[Span]:
    """Return the places where the text claims that a path, which nothing makes later, exists."""
    spans = _stated(text, spans)
    is_made = spans and any(is_made_later(project, place) for place in places)
    return [] if is_made else spans


def _respelled(written: str, folder: str, path: str) -> str:
    """Spell a path in the manner of `written`, which counts from `folder`."""
    new = relative(path, folder)
    lead = next((each for each in ("@./", "@", "./", "/") if written.startswith(each)), "")
    lead = lead.removesuffix("./") if new.startswith("../") else lead
    return lead + new + ("/" if written.endswith("/") else "")


def _named_in(project: Project, text: Text, written: str, removal: Removal) -> bool:
    then = project.tree.history().content(removal.before, text.file.real)
    return then is not None and written in then.text


def _ending_with(project: Project, written: str) -> list[str]:
    tail = "/" + written.lstrip("@").removeprefix("./").strip("/")
    return [
        p for p in project.tree.paths_by_name.get(name_of(tail).lower(), ()) if p.endswith(tail)
    ]


def _never_there(project: Project, text: Text, missing: _Missing) -> Problem | None:
    """Report a path in code whose first folder exists. Mostly it is a sample, and so a note."""
    written, places = missing
    file, bare, holds = text.file, written.removeprefix("./"), project.tree.holds
    if "/" not in bare or not re.fullmatch(r"\.?\w[^/]*/(?:.*/)?(?:[^/]*\.[A-Za-z]\w*)?", bare):
        return None
    if not any(map(holds, readings(file, bare.partition("/")[0]))) or bare.startswith(".git/"):
        return None
    if spotting.ends_a_path(file.content, bare) or _ending_with(project, written):
        return None  # it is the end of a longer path
    if not (spans := _claims(project, text, _spans(text, written, in_code=True), places)):
        return None
    own = next(iter(places))
    is_in_skill = name_of(file.real) == SKILL_FILE and not bare.endswith("/")
    if is_in_skill and holds(parent(own)):
        problem = _problem(text, spans[0], written, "is not in this skill's folder")
        return problem._replace(help=ADD_IT, group=Group.sharing(ADD_IT))
    return _problem(text, spans[0], written, "is not in the repository", "note")


def _stale_name(
    project: Project, text: Text, missing: _Missing, gone: Container[str]
) -> Problem | None:
    if not (path := next(filter(gone.__contains__, missing.places), None)):
        return None
    spans = spotting.names(text.file.content)[missing.written] or _spans(
        text, missing.written, in_code=False
    )
    if not (spans := _claims(project, text, spans, [path])):
        return None
    fate = fate_of(project, path)
    return fate and _problem(text, spans[0], missing.written, f"is gone: {path} {fate.words}")


def _stale_commands(project: Project, targets: Targets, text: Text) -> Iterator[Problem]:
    content = text.file.content
    for command in spotting.commands(content):
        if targets.has(text.file, command):
            continue
        typed = spotting.typed(content, command)
        missing = targets.missing(text.file, command) if typed else None
        if not missing or not (spans := _stated(text, typed)):
            continue
        written, (manifest, removal, is_near, what) = command.written, missing
        if removal and not is_near and not _named_in(project, text, written, removal):
            continue
        if removal:
            cause = f"`{what or command.name}` was removed from {manifest} {removal.when}"
            yield _problem(text, spans[0], written, f"no longer works: {cause}")
        elif not text.is_skill and (" run " in written or command.tool in ("make", "just")):
            yield _problem(text, spans[0], written, f"is not in {manifest}", "note")


def _problem(
    text: Text, span: Span, written: str, fault: str, max_severity: Severity = "error"
) -> Problem:
    return Problem(
        text.file,
        span,
        f"`{written}` {fault}",
        BY_HAND,
        text.readers,
        matched=written,
        max_severity=max_severity,
        group=Group.sharing(BY_HAND),
        certain=True,
    )
