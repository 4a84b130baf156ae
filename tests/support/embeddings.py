"""An embeddings endpoint on loopback, for which texts on one subject point the same way."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUBJECTS = [
    ("staff", "employees", "workforce", "headcount"),
    ("sales", "revenue", "turnover"),
    ("lawsuit", "litigation", "court"),
]


def vector(text):
    counts = [sum(text.lower().count(word) for word in words) for words in SUBJECTS]
    # Texts on no subject get one of many other directions, and so seldom meet.
    other = [0.0] * 61
    other[sum(text.encode()) % 61] = 0.3
    return [*counts, *other]


class Embeddings(ThreadingHTTPServer):
    """`seen` lists the texts that were embedded. With `status` set, it fails."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.status, self.answering = [], 200, threading.Event()
        self.answering.set()
        self.settings = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "FOOTNOTE_EMBEDDING_MODEL": f"subjects-{self.server_port}",
            "FOOTNOTE_EMBEDDING_LANGUAGES": "en",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def handle_error(self, *_):
        """A client that was killed reads no answer."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.seen += texts
        self.server.answering.wait(60)
        data = [{"index": n, "embedding": vector(text)} for n, text in enumerate(texts)]
        body = json.dumps({"data": data}).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
