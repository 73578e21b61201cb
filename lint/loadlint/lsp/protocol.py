"""A handler for each message of the protocol."""

import gc
from collections.abc import Callable, Iterable
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from loadlint.loading.plan import Launch
from loadlint.lsp import insight, offers
from loadlint.lsp.editor import Document
from loadlint.lsp.places import Places
from loadlint.lsp.server import GARBAGE_WHEN_BUSY, Server
from loadlint.lsp.session import Options
from loadlint.project.project import Project

WATCHED = "**/*.{md,mdc,json,jsonc,toml,yaml,yml}"  # polling finds these too, but later


def serve(options: Options) -> int:
    """Serve on standard input and output, and return the exit code that the protocol asks for."""
    server = Server(options)
    for method, handler in HANDLERS.items():
        server.feature(method, OPTIONS.get(method))(handler)
    server.command(offers.APPLY)(offers.apply)
    gc.freeze()  # so that no collection scans the loaded modules
    gc.set_threshold(2 * GARBAGE_WHEN_BUSY)  # the server collects between checks
    server.start_io()
    return 0 if server.was_shut_down else 1


def _paths(uris: Iterable[str | None]) -> list[str]:
    return [path for uri in uris if uri and (path := to_fs_path(uri))]


def initialized(server: Server, _: types.InitializedParams) -> None:
    workspace = server.workspace
    server.editor.encoding = types.PositionEncodingKind(workspace.position_encoding).value
    folders = [folder.uri for folder in workspace.folders.values()]
    server.editor.folders = _paths(folders or [workspace.root_uri])
    if server.supports("workspace.did_change_watched_files.dynamic_registration"):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(WATCHED)])
        request = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([request]))
    server.check_soon()


def folders_changed(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = _paths(folder.uri for folder in params.event.removed)
    kept = [folder for folder in server.editor.folders if folder not in removed]
    server.editor.folders = kept + _paths(folder.uri for folder in params.event.added)
    server.check_soon()


def edited(
    server: Server, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams
) -> None:
    uri, version = params.text_document.uri, params.text_document.version
    server.editor.documents.pop(uri, None)
    server.editor.documents[uri] = Document(server.workspace.get_text_document(uri).source, version)
    server.check_soon(uri, poll=isinstance(params, types.DidOpenTextDocumentParams))


def closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.editor.documents.pop(params.text_document.uri, None)
    server.check_soon(poll=True)


def disk_changed(server: Server, _: object) -> None:
    server.check_soon(poll=True)


def shut_down(server: Server, _: None) -> None:
    server.was_shut_down = True
    for view in server.editor.views.values():
        view.session.close()


def _instructions(server: Server, uri: str) -> tuple[Project, Launch, Places, str] | None:
    """Return a document's project, launch, places and path, or None if no agent reads it."""
    if not (found := server.find(uri)):
        return None
    (session, places, *_), path = found
    project = session.report.project if session.report else None
    if not project or not (launch := insight.launch_of(project, places.real(path))):
        return None
    file = project.look(path)
    return (project, launch, places, path) if file.is_file and not file.content.unreadable else None


def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    if not (found := _instructions(server, params.text_document.uri)):
        return None
    project, launch, places, path = found
    if (line := places.line_at(path, params.position)) is None:
        return None
    text = insight.hover(project, launch, path, line)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text))


def code_lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    if not (found := _instructions(server, params.text_document.uri)):
        return []
    project, launch, *_ = found
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    titles = insight.lenses(project, launch)
    return [types.CodeLens(top, types.Command(title, command="")) for title in titles]


HANDLERS: dict[str, Callable[..., Any]] = {
    types.INITIALIZED: initialized,
    types.SHUTDOWN: shut_down,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: folders_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: disk_changed,
    types.TEXT_DOCUMENT_DID_OPEN: edited,
    types.TEXT_DOCUMENT_DID_CHANGE: edited,
    types.TEXT_DOCUMENT_DID_SAVE: disk_changed,
    types.TEXT_DOCUMENT_DID_CLOSE: closed,
    types.TEXT_DOCUMENT_HOVER: hover,
    types.TEXT_DOCUMENT_CODE_LENS: code_lenses,
    types.TEXT_DOCUMENT_CODE_ACTION: offers.code_actions,
}
OPTIONS = {types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([offers.KIND])}
