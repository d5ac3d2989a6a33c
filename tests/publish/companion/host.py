"""A static host on this machine's loopback address."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()
        self.server.posts.put(body)

    def send_head(self):
        del self.headers["If-Modified-Since"]  # its seconds are too coarse for a test
        return super().send_head()


@contextlib.contextmanager
def host(folder, posts=None):
    """`posts` is a queue for whatever a page sends back."""
    handler = functools.partial(_Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.posts = posts
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
