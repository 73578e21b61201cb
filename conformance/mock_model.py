"""A stand-in model on loopback. It asks for a list of files, one a turn, and keeps the requests."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

Json = dict[str, Any]


class Protocol(NamedTuple):
    is_turn: Callable[[str, Json], bool]  # as opposed to a side request
    reply: Callable[[str, Json, str | None, int], Json | list[Json]]  # a list is streamed
    prompt_keys: tuple[str, ...]
    end_of_stream: str = ""


def _anthropic(path: str, body: Json, read: str | None, turn: int) -> Json | list[Json]:
    if "count_tokens" in path:
        return {"input_tokens": 1}
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "ok"}
    if read:
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": "Read", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": read})}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "content": []}
    stop = {"stop_reason": "tool_use" if read else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"model": body["model"], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _google(path: str, body: Json, read: str | None, turn: int) -> Json | list[Json]:
    call = {"functionCall": {"name": "read_file", "args": {"file_path": read}}}
    content = {"role": "model", "parts": [call if read else {"text": "ok"}]}
    answer = {"candidates": [{"content": content, "finishReason": "STOP"}], "totalTokens": 1}
    return [answer] if "streamGenerateContent" in path else answer


def chat_completions(tool: str, argument: str) -> Protocol:
    def reply(path: str, body: Json, read: str | None, turn: int) -> Json | list[Json]:
        message: Json = {"role": "assistant", "content": None if read else "ok"}
        if read:
            call = {"name": tool, "arguments": json.dumps({argument: read})}
            message["tool_calls"] = [
                {"index": 0, "id": f"call_{turn}", "type": "function", "function": call}
            ]
        stream = bool(body.get("stream"))
        reason = "tool_calls" if read else "stop"
        answer = {
            "id": f"chat_{turn}",
            "object": "chat.completion.chunk" if stream else "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [
                {"index": 0, "delta" if stream else "message": message, "finish_reason": reason}
            ],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        return [answer] if stream else answer

    return Protocol(
        lambda _, body: bool(body.get("tools")), reply, ("messages",), "data: [DONE]\n\n"
    )


ANTHROPIC = Protocol(
    lambda path, body: "count_tokens" not in path and bool(body.get("tools")),
    _anthropic,
    ("system", "messages"),
)
GOOGLE = Protocol(
    lambda path, _: "streamGenerateContent" in path, _google, ("systemInstruction", "contents")
)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


@contextmanager
def serve(protocol: Protocol, reads: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield the model's address, and a list that gains the prompt of each turn."""
    prompts: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            read = None
            if protocol.is_turn(self.path, body):
                read = reads[len(prompts)] if len(prompts) < len(reads) else None
                prompts.append("\n".join(strings([body.get(key) for key in protocol.prompt_keys])))
            answer = protocol.reply(self.path, body, read, len(prompts))
            kind, text = "application/json", json.dumps(answer)
            if isinstance(answer, list):
                names = (f"event: {event['type']}\n" if "type" in event else "" for event in answer)
                events = (
                    f"{name}data: {json.dumps(event)}\n\n"
                    for name, event in zip(names, answer, strict=True)
                )
                kind, text = "text/event-stream", "".join(events) + protocol.end_of_stream
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: Any) -> None:
            """Stay quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", prompts
        finally:
            server.shutdown()
