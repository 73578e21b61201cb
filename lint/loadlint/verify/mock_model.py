"""A stand-in model on loopback. It asks for one file a turn, and keeps the last prompt."""

import json
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple

Json = dict[str, Any]
Answer = Json | list[Json]  # a list is streamed

PROMPT_KEYS = ("system", "systemInstruction", "instructions", "messages", "contents", "input")


class Call(NamedTuple):
    id: str
    tool: str
    arguments: Json


def _messages(request: Json, call: Call | None) -> Answer:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "ok"}
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": call.id if call else "last", "role": "assistant", "content": []}
    message |= {"type": "message", "model": request.get("model", "")}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _content(request: Json, call: Call | None) -> Json:
    part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": "ok"}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def _responses(request: Json, call: Call | None) -> Answer:
    return [{"type": "response.completed", "response": {"id": "last"}}]


def _chat(request: Json, call: Call | None) -> Answer:
    message: Json = {"role": "assistant", "content": None if call else "ok"}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        message["tool_calls"] = [
            {"index": 0, "id": call.id, "type": "function", "function": function}
        ]
    head = {"id": call.id if call else "last", "created": 0, "model": request.get("model")}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    end = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    if not request.get("stream"):
        return {**head, "choices": [{**end, "message": message}], "usage": usage}
    return [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{**end, "delta": {}}], "usage": usage},
    ]


# Each maker's protocol, by the ending of its address.
REPLIES: dict[str, Callable[[Json, Call | None], Answer]] = {
    "/messages": _messages,
    ":generateContent": _content,
    ":streamGenerateContent": lambda request, call: [_content(request, call)],
    "/responses": _responses,
    "/chat/completions": _chat,
}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class MockModel(ThreadingTCPServer):
    """A server that plays the model. It is also the agent's proxy, and forwards nothing."""

    daemon_threads = True

    def __init__(self, reads: Sequence[tuple[str, Json]]) -> None:
        """Each read is the name of a tool and its arguments."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.prompt = ""
        self.finished = threading.Event()
        self._calls = (Call(f"call{number:05d}", *read) for number, read in enumerate(reads))
        self._lock = threading.Lock()

    def next_call(self, request: Json) -> Call | None:
        # Requests for a title or a summary offer no tools. Codex lists its own within `input`.
        with self._lock:
            if self.finished.is_set() or not (request.get("tools") or request.get("input")):
                return None
            self.prompt = "\n".join(_strings([request.get(key) for key in PROMPT_KEYS]))
            call = next(self._calls, None)
            if call is None:
                self.finished.set()
            return call

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # an agent may hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        reply = next((reply for end, reply in REPLIES.items() if path.endswith(end)), None)
        if reply is None or not path.startswith("/"):
            self.send_error(404)
            return
        request = json.loads(body)
        answer = reply(request, self.server.next_call(request))
        kind, text = "application/json", json.dumps(answer)
        if isinstance(answer, list):
            kind, text = "text/event-stream", "".join(map(_event, answer))
            if reply is _chat:
                text += "data: [DONE]\n\n"
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def _event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"
