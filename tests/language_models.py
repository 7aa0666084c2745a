"""Stand-ins for a language model: a function, and a server on loopback."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(*numbers, title="Title {}", summary="Summary {}."):
    return json.dumps(
        {"topics": [{"number": n, "title": title.format(n), "summary": summary.format(n)} for n in numbers]}
    )


def lines_of(prompt):
    return {int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)}


class Reader:
    """Starts a topic at each line that has one of the `openings`, and titles a topic with its first three words."""

    def __init__(self, *openings):
        self.openings, self.prompts = openings, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        if lines := lines_of(prompt):
            chosen = {n: text for n, text in lines.items() if n == min(lines) or any(o in text for o in self.openings)}
        else:
            chosen = {int(n): text for n, text in re.findall(r'^<topic number="(\d+)">\n(.*)', prompt, re.MULTILINE)}
        rows = [{"number": n, "title": first_words(text) or "-", "summary": "A summary."} for n, text in chosen.items()]
        return json.dumps({"topics": rows})


def first_words(text):
    return " ".join(text.split()[:3])[:100]


def completion(text, finish_reason="stop", read=5000):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 20}}


@contextmanager
def serving(answer):
    """Yield a server's URL and its requests. `answer` takes a prompt, and gives a status, a body and any headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, {name.lower(): value for name, value in self.headers.items()}, body))
            status, content, *headers = answer(body["messages"][0]["content"])
            data = content.encode() if isinstance(content, str) else json.dumps(content).encode()
            kind = "text/html" if isinstance(content, str) else "application/json"
            self.send_response(status)
            for name, value in [("Content-Type", kind), ("Content-Length", len(data)), ("Retry-After-Ms", 1), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that has timed out is gone
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
