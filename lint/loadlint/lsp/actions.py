"""Turn the safe fixes and `split` into edits for the editor or, failing that, for the disk."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import takewhile

from lsprotocol import types

from loadlint.checker.finding import Finding, Report
from loadlint.errors import LoadlintError
from loadlint.fix.choose import choose
from loadlint.fix.split.helps import RULES
from loadlint.fix.split.planner import Planner
from loadlint.lsp.editor import Document
from loadlint.lsp.places import Places
from loadlint.lsp.session import Session
from loadlint.report.escape import printable
from loadlint.snapshot import writer
from loadlint.snapshot.node import Edit
from loadlint.text.content import BOM, Span, first_bad_byte

SPLIT = "Split: move sections to linked pages, in each file that is too long"
Change = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def title_of(finding: Finding) -> str | None:
    """Return the title of the action that may end a finding. The title is also the action's id."""
    if finding.rule in RULES and finding.severity != "note":
        return SPLIT
    fix = finding.problem.fix
    return (
        printable(fix.title[0].upper() + fix.title[1:])
        if fix and (fix.edits or fix.draft)
        else None
    )


def plan(session: Session, title: str) -> list[Edit]:
    """Try an action on the models. Raises `LoadlintError` with the reason if it is not safe."""
    report = session.report
    findings = [each for each in report.findings if title_of(each) == title] if report else []
    if not report or not findings:
        raise LoadlintError("the finding is gone")
    if title != SPLIT:
        return _fix(report._replace(findings=findings))
    split = Planner(report.project, report.rules).plan()
    if not split.edits:
        reasons = (f"{path} stays, because {why}" for path, why in split.refused.items())
        raise LoadlintError(next(reasons, "no section can move"))
    _refuse(writer.obstacle(session.tree, None, edit) for edit in split.edits)
    return list(split.edits)


def _fix(report: Report) -> list[Edit]:
    choice = choose(report, partial(writer.obstacle, report.project.tree, None))
    if not choice.accepted:
        raise LoadlintError(next(iter(choice.refused.values()), "it has no safe fix"))
    return [edit for fix in choice.accepted for edit in fix.edits]


def _refuse(reasons: Iterable[str | None]) -> None:
    if reason := next(filter(None, reasons), None):
        raise LoadlintError(reason)


def refuse_rivals(edits: Sequence[Edit], places: Places, documents: Mapping[str, Document]) -> None:
    """Refuse to edit a file that is open twice, as through a link, with two different texts."""
    for path in (edit.moved_from or edit.path for edit in edits):
        if len({documents[uri].text for uri in places.uris(path) if uri in documents}) > 1:
            raise LoadlintError(f"{path} is open twice, with different text; save or close one")


def write(session: Session, edits: Sequence[Edit]) -> None:
    """Write edits to disk, with the guards of `--fix` as there is no undo. Refuse unsaved files."""
    tree = session.tree
    paths = (edit.moved_from or edit.path for edit in edits)
    unsaved = (p for p in paths if p in tree.buffers and tree.read(p).data != tree.saved(p).data)
    _refuse(f"{path} has unsaved changes" for path in unsaved)
    _refuse(writer.obstacle(tree, session.source.index, edit) for edit in edits)
    writer.apply(tree.root, *writer.changes(tree.root, edits))


def for_editor(
    edits: Sequence[Edit], places: Places, versions: Mapping[str, int], operations: Iterable[str]
) -> list[Change] | None:
    """Convert edits for the editor, or return None if it cannot make them, as with a link."""
    changes: list[Change] = []
    texts: dict[str, bytes] = {}
    renamed: dict[str, str] = {}
    for edit in edits:
        if edit.moved_from:
            renamed[edit.path] = edit.moved_from
        elif edit.data is None:
            return None
        else:
            texts[edit.path] = edit.data
    for path, data in texts.items():
        source = renamed.get(path, path)
        old, uri = places.tree.look(source), places.uris(source)[0]
        text = data.decode(errors="replace")
        changes_bom = text.startswith(BOM) != bool(old.content.after_bom)
        if old.link or changes_bom or first_bad_byte(old.content) is not None:
            return None
        if not old.is_file:
            changes.append(types.CreateFile(uri))
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=versions.get(uri))
        changes.append(types.TextDocumentEdit(document, [_replacement(places, source, text)]))
    for path, source in renamed.items():
        if places.tree.look(source).link or source in renamed:
            return None
        changes.append(types.RenameFile(places.uris(source)[0], places.uris(path)[0]))
    needed = {each.kind for each in changes if not isinstance(each, types.TextDocumentEdit)}
    return changes if needed <= set(operations) else None


def _replacement(places: Places, path: str, text: str) -> types.TextEdit:
    """Leave the equal lines at both ends alone, so that the cursor and marks there stay."""
    content = places.tree.look(path).content
    old, new = (each.removeprefix(BOM).split("\n") for each in (content.text, text))
    head = _equal_at_start(old[:-1], new[:-1])
    tail = _equal_at_start(old[:head:-1], new[:head:-1])
    start = content.after_bom + sum(len(line) + 1 for line in old[:head])
    kept = len("\n".join(old[len(old) - tail :]))
    where = places.range(path, Span(start, len(content.text) - kept))
    return types.TextEdit(where, text[start : len(text) - kept])


def _equal_at_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))
