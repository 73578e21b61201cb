"""Decide when to check, and send the results to the editor."""

import asyncio
import gc
import time
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from loadlint import __version__
from loadlint.errors import LoadlintError, as_loadlint_error
from loadlint.lsp.editor import Diagnostics, Editor, View
from loadlint.lsp.session import Options
from loadlint.report.escape import printable

PAUSE_SECONDS = 0.01  # so that the edits made during a check cause only one more
POLL_SECONDS = 1.0
POLL_SHARE = 0.02  # of one core at most, so a large tree is polled less often
GARBAGE_WHEN_IDLE, GARBAGE_WHEN_BUSY = 10_000, 400_000  # objects made since the last collection


class OrderedProtocol(LanguageServerProtocol):
    """pygls's protocol, but it refuses messages before `initialize` and after `shutdown`."""

    _has_started = False

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)  # the editor's answers have none
        if method in (None, types.EXIT) or not (refusal := self._refusal(method)):
            self._has_started |= method == types.INITIALIZE
            super().handle_message(message)
        elif hasattr(message, "id"):  # a notification gets no answer
            self._send_response(message.id, error=refusal.to_response_error())

    def _refusal(self, method: str | None) -> JsonRpcException | None:
        if self._shutdown:
            return JsonRpcInvalidRequest("the server was shut down; only `exit` may follow")
        if method == types.INITIALIZE and self._has_started:
            return JsonRpcInvalidRequest("`initialize` may be sent only once")
        if method != types.INITIALIZE and not self._has_started:
            return JsonRpcServerNotInitialized("send `initialize` first")
        return None


class Server(LanguageServer):
    """The language server. It checks soon after each edit, and polls the disk when idle."""

    def __init__(self, options: Options) -> None:
        # pygls places a partial change wrongly after a form feed or U+2028.
        super().__init__(
            "loadlint", __version__, types.TextDocumentSyncKind.Full, protocol_cls=OrderedProtocol
        )
        self.editor = Editor(options)
        self.was_shut_down = False
        self._published: Diagnostics = {}
        self._edited: set[str] = set()
        self._failures: set[str] = set()
        self._must_poll = False
        self._timer: asyncio.TimerHandle | None = None
        self._poll_seconds = POLL_SECONDS

    def supports(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = found and getattr(found, name)
        return found

    def say(self, message: str) -> None:
        text = f"loadlint: {printable(message)}"
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, text))

    def check_soon(self, edited: str | None = None, *, poll: bool = False) -> None:
        if edited:
            self._edited.add(edited)
        self._must_poll |= poll
        self._set_timer(PAUSE_SECONDS, is_idle=False)

    def _set_timer(self, seconds: float, *, is_idle: bool) -> None:
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(seconds, lambda: self._wake(is_idle=is_idle))

    def check(self, *, poll: bool = False) -> None:
        """Bring the projects up to date, and tell the editor what has changed."""
        if self.was_shut_down:
            return
        began, poll, self._must_poll = time.process_time(), poll or self._must_poll, False
        try:
            with as_loadlint_error():
                has_changed = self.editor.update(poll=poll)
            failures = set(self.editor.failures())
        except LoadlintError as error:
            has_changed, failures = False, {str(error)}
        for failure in sorted(failures - self._failures):
            self.say(failure)
        self._failures = failures
        if has_changed or self._edited:
            self._publish()
        if has_changed and self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if poll and not has_changed:
            self._poll_seconds = max(POLL_SECONDS, (time.process_time() - began) / POLL_SHARE)

    def _wake(self, *, is_idle: bool) -> None:
        self.check(poll=is_idle)
        # Collecting the models of past checks takes as long as a check, so it waits for a pause.
        if gc.get_count()[0] > (GARBAGE_WHEN_IDLE if is_idle else GARBAGE_WHEN_BUSY):
            gc.collect()
        self._set_timer(self._poll_seconds, is_idle=True)

    def find(self, uri: str, *, poll: bool = False) -> tuple[View, str] | None:
        """Return a document's view and path, after bringing the projects up to date."""
        self.check(poll=poll)
        return self.editor.find(uri)

    def _publish(self) -> None:
        """Send the changed diagnostics, and those of each edited document, as its marks moved."""
        old, self._published = self._published, self.editor.diagnostics()
        changed = {uri for uri in old | self._published if old.get(uri) != self._published.get(uri)}
        for uri in [*sorted(changed - self._edited), *sorted(self._edited)]:
            document = self.editor.documents.get(uri)
            version = document.version if document else None
            found = self._published.get(uri, [])
            params = types.PublishDiagnosticsParams(uri, found, version=version)
            self.text_document_publish_diagnostics(params)
        self._edited.clear()
