"""Offer code actions, and carry them out."""

from functools import partial
from typing import Any, cast

from lsprotocol import types

from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.lsp import actions, diagnostics
from loadlint.lsp.editor import View
from loadlint.lsp.server import Server
from loadlint.report.escape import printable
from loadlint.snapshot.node import Edit

APPLY = "loadlint.apply"
KIND = types.CodeActionKind.QuickFix


def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, context = params.text_document.uri, params.context
    if (context.only and KIND not in context.only) or not (found := server.find(uri)):
        return []
    offers = [
        types.CodeAction(
            title,
            kind=KIND,
            diagnostics=ended,
            command=types.Command(title, command=APPLY, arguments=[uri, title]),
        )
        for title, ended in _titles(*found, params.range).items()
    ]
    # Trying an action runs every model, and some editors ask at each move of the cursor.
    is_asked_for = context.trigger_kind == types.CodeActionTriggerKind.Invoked
    if not is_asked_for and server.supports("workspace.apply_edit"):
        return offers
    for offer in offers:
        _try_offer(server, uri, offer)
    shows_reasons = server.supports("text_document.code_action.disabled_support")
    return [offer for offer in offers if shows_reasons or not offer.disabled]


def _titles(view: View, path: str, asked: types.Range) -> dict[str, list[types.Diagnostic]]:
    """Map the actions for some lines to the diagnostics that each would end."""
    titles: dict[str, list[types.Diagnostic]] = {}
    for each in dict.fromkeys([path, view.places.real(path)]):
        for mark in diagnostics.shown(view.marks.get(each, [])):
            if title := actions.title_of(mark.finding):
                shown = diagnostics.for_mark(mark, view.places)
                start, end = shown.range.start.line, shown.range.end.line
                if start <= asked.end.line and asked.start.line <= end:
                    titles.setdefault(title, []).append(shown)
    return titles


def _try_offer(server: Server, uri: str, offer: types.CodeAction) -> None:
    try:
        with as_loadlint_error():
            edit = _for_editor(server, *_plan(server, uri, offer.title))
        # The text may change before the user accepts. Then the command works the edit out anew.
        if edit and (_is_versioned(edit) or not server.supports("workspace.apply_edit")):
            offer.edit = edit
    except LoadlintError as error:
        offer.disabled = types.CodeActionDisabled(printable(str(error)))
    if offer.edit or offer.disabled:
        offer.command = None


def _is_versioned(edit: types.WorkspaceEdit) -> bool:
    """Return True if the editor will decline the edit once any of its files has changed."""
    changes = edit.document_changes or ()
    new = {each.uri for each in changes if isinstance(each, types.CreateFile)}
    edited = (each.text_document for each in changes if isinstance(each, types.TextDocumentEdit))
    return bool(changes) and all(each.version is not None or each.uri in new for each in edited)


def apply(server: Server, uri: str, title: str) -> None:
    try:
        with as_loadlint_error():
            view, edits = _plan(server, uri, title)
            can_edit = server.supports("workspace.apply_edit")
            if can_edit and (edit := _for_editor(server, view, edits)):
                request = types.ApplyWorkspaceEditParams(edit, label=title)
                server.workspace_apply_edit(request, partial(_report_result, server))
            else:
                actions.write(view.session, edits)
    except LoadlintError as error:
        server.say(f"not fixed: {error}")
    server.check_soon(poll=True)


def _report_result(server: Server, result: types.ApplyWorkspaceEditResult) -> None:
    if not result.applied:
        server.say(f"not fixed: {result.failure_reason or 'the editor declined the edit'}")


def _plan(server: Server, uri: str, title: str) -> tuple[View, list[Edit]]:
    if not (found := server.find(uri, poll=True)):
        raise LoadlintError("its project is closed")
    view = found[0]
    edits = actions.plan(view.session, title)
    actions.refuse_rivals(edits, view.places, server.editor.documents)
    return view, edits


def _for_editor(server: Server, view: View, edits: list[Edit]) -> types.WorkspaceEdit | None:
    versions = {uri: document.version for uri, document in server.editor.documents.items()}
    operations = server.supports("workspace.workspace_edit.resource_operations") or ()
    changes = actions.for_editor(edits, view.places, versions, operations)
    if changes is None:
        return None
    if operations or server.supports("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(document_changes=changes)
    texts = cast(list[Any], changes)  # without operations, all are edits of a text
    return types.WorkspaceEdit(changes={each.text_document.uri: each.edits for each in texts})
