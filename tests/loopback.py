"""An OpenAI-style server on the loopback address, for real calls through litellm.

    with Loopback(["first reply", Failure(429), Answer("cut", finish="length")]) as server:
        backend = open_backend("openai/test", api_base=server.url)
        server.requests  # the JSON bodies that it has been sent

`answers` is one text, a list (the last one repeats), or a function of the request's body. The server is
threaded, and `delay` is a wait before each answer.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    text: str | None
    finish: str | None = "stop"
    """None ends the stream without a reason, as a broken connection does."""
    stall: bool = False
    """Send the text, then nothing more until the server closes."""
    thought: str = ""
    """Sent apart from the text, as `reasoning_content`."""


@dataclass
class Failure:
    status: int
    message: str = "failed"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: str
    content_type: str = "text/html"


def last_message(body):
    return body["messages"][-1]["content"]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""


class Loopback:
    def __init__(self, answers="Hello.", *, delay=0.0, models=None, only_path=None):
        """`models` are listed at /v1/models. A call to any path but `only_path` is answered with 404."""
        self.answers, self.delay, self.models, self.only_path = answers, delay, models, only_path
        self.requests, self.keys, self.paths = [], [], []
        self.most_at_once = self._at_once = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body, key, path):
        with self._lock:
            index = len(self.requests)
            self.requests.append(body)
            self.keys.append(key)
            self.paths.append(path)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        self.closing.wait(self.delay)
        with self._lock:
            self._at_once -= 1
        answer = self.answers if self.only_path in (None, path) else Failure(404, "File Not Found")
        if callable(answer):
            answer = answer(body)
        elif isinstance(answer, list | tuple):
            answer = answer[min(index, len(answer) - 1)]
        return Answer(answer) if isinstance(answer, str) else answer


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        models = self.server.loopback.models
        if models is None or self.path != "/v1/models":
            self._send(404, "text/plain", "Not found")
        else:
            self._send(200, "application/json", json.dumps({"data": [{"id": name} for name in models]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.loopback.answer(
            body, self.headers.get("Authorization", "").removeprefix("Bearer "), self.path
        )
        with suppress(OSError):
            if isinstance(answer, Failure):
                error = json.dumps({"error": {"message": answer.message}})
                self._send(answer.status, "application/json", error, answer.headers)
            elif isinstance(answer, Raw):
                self._send(200, answer.content_type, answer.body)
            else:
                self._complete(body, answer)

    def _send(self, status, content_type, text, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def _complete(self, body, answer):
        text = answer.text or ""
        asked, written = len(json.dumps(body["messages"])) // 4, len(text + answer.thought) // 4 + 1
        usage = {"prompt_tokens": asked, "completion_tokens": written, "total_tokens": asked + written}
        head = {"id": "call", "created": 1, "model": body["model"]}
        if not body.get("stream"):
            message = {"role": "assistant", "content": answer.text}
            choices = [{"index": 0, "message": message, "finish_reason": answer.finish}]
            whole = {**head, "object": "chat.completion", "choices": choices, "usage": usage}
            self._send(200, "application/json", json.dumps(whole))
            return

        def event(choices, **more):
            chunk = {**head, "object": "chat.completion.chunk", "choices": choices, **more}
            return f"data: {json.dumps(chunk)}\n\n"

        step = max(len(text) // 4 + 1, 8)
        pieces = [text[start : start + step] for start in range(0, len(text), step)]
        events = [event([{"index": 0, "delta": {"role": "assistant", "content": piece}}]) for piece in pieces]
        if answer.thought:
            events.insert(0, event([{"index": 0, "delta": {"reasoning_content": answer.thought}}]))
        if answer.finish and not answer.stall:
            events.append(event([{"index": 0, "delta": {}, "finish_reason": answer.finish}]))
            events += [event([], usage=usage), "data: [DONE]\n\n"]
        self._send(200, "text/event-stream", "".join(events))
        if answer.stall:
            self.server.loopback.closing.wait(60)
