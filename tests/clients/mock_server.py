"""Serves the mock Telegram and the scripted model over HTTP, on one socket."""

import email.policy
import json
import queue
import socket
import sys
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from hermes_worker import completion
from mock_telegram import Json, Telegram

# The answer to Hermes' own questions to the model, such as what a photo shows.
ASIDE = {"role": "assistant", "content": "A picture."}


@dataclass
class Prompt:
    """A request to the model, which waits until a message is put in `answer`."""

    request: Json
    answer: queue.Queue[Json] = field(default_factory=queue.Queue)


class Mocks(ThreadingHTTPServer):
    """Puts all that Hermes says to the owner and to the model in one queue, in order."""

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.events: queue.Queue[object] = queue.Queue()
        self.telegram = Telegram(self.events)

    def handle_error(self, *_: object) -> None:
        """Hands a mock's failure to the test. A stopped gateway drops its last poll."""
        if not isinstance(error := sys.exception(), ConnectionError):
            self.events.put(error)


class Handler(BaseHTTPRequestHandler):
    server: Mocks

    def do_GET(self) -> None:
        data = self.server.telegram.uploads.get(self.path.rpartition("/")[2])
        if data is None:
            self.send_error(404)
        else:
            self.reply("application/octet-stream", data)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.endswith("/chat/completions"):
            prompt, message = Prompt(json.loads(body)), ASIDE
            if prompt.request.get("tools"):
                self.server.events.put(prompt)
                message = prompt.answer.get()
            self.reply(*completion(prompt.request, message))
        elif self.path.startswith("/bot"):
            fields, files = form(self.headers.get("Content-Type", ""), body)
            result = self.server.telegram.serve(self.path.rpartition("/")[2], fields, files)
            self.reply("application/json", json.dumps({"ok": True, "result": result}).encode())
        else:
            self.send_error(404)

    def reply(self, kind: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def form(kind: str, body: bytes) -> tuple[dict[str, str], dict[str, bytes]]:
    """The fields of a posted form, and its files by name."""
    if "multipart" not in kind:
        return dict(parse_qsl(body.decode())), {}
    header = f"Content-Type: {kind}\r\n\r\n".encode()
    fields, files = {}, {}
    for part in BytesParser(policy=email.policy.HTTP).parsebytes(header + body).iter_parts():
        data = part.get_payload(decode=True)
        if name := part.get_filename():
            files[name] = data
        else:
            fields[part.get_param("name", header="Content-Disposition")] = data.decode()
    return fields, files
