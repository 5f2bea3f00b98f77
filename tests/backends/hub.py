"""A model hub on the loopback address. It serves `files` by name, with ranges, and refuses the rest."""

import hashlib
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_HEAD(self):
        hub = self.server
        content = hub.files.get(self.path.rpartition("/")[2])
        if content is None:
            self.send_error(403)
            return b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.send_header("X-Linked-Etag", f'"{hub.checksum or hashlib.sha256(content).hexdigest()}"')
        self.end_headers()
        if self.command == "GET":
            hub.starts.append(start)
        return content[start:]

    def do_GET(self):
        hub, rest = self.server, self.do_HEAD()
        with suppress(OSError):
            limit = hub.limits.pop(0) if hub.limits else None
            self.wfile.write(rest[:limit])
            if limit and hub.stall:
                hub.closing.wait(60)


@contextmanager
def serve_hub(monkeypatch, files):
    """`limits` cuts the next answers short, and with `stall` they hang there."""
    hub = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    hub.files, hub.starts, hub.limits, hub.closing = files, [], [], threading.Event()
    hub.ranges, hub.stall, hub.checksum = True, False, None
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield hub
    finally:
        hub.closing.set()
        hub.shutdown()
        hub.server_close()
