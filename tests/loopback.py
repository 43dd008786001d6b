"""An HTTP server on the loopback interface, for download tests."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FileHandler(BaseHTTPRequestHandler):
    """Serves `server.files`, honours Range, and disconnects after `server.max_bytes`."""

    def do_GET(self):
        offset = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((self.path, offset))
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path][offset:]
        self.send_response(206 if offset else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.max_bytes])

    def log_message(self, *args):
        pass


@contextmanager
def serve_files(monkeypatch):
    """Yield a server whose `files` maps paths to bytes, and allow downloads from it."""
    monkeypatch.setenv("WSD_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("prox.io.download.RETRY_DELAYS", (0,))
    with ThreadingHTTPServer(("127.0.0.1", 0), FileHandler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files = {}
        server.requests = []
        server.max_bytes = None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
