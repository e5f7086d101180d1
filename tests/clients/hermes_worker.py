"""Runs one turn of the real Hermes agent against a stub model on loopback.

`hermes_loop.drive` starts this with a socket, sends the job, and then answers
each of the model's requests. The last message is `{"final": ...}`.
"""

import fcntl
import json
import os
import socket
import struct
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, TextIO

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def send(link: TextIO, message: dict[str, Any]) -> None:
    link.write(json.dumps(message) + "\n")
    link.flush()


def receive(link: TextIO) -> dict[str, Any]:
    line = link.readline()
    if not line:
        raise EOFError("the other side closed the link")
    return json.loads(line)


def completion(request: dict[str, Any], message: dict[str, Any]) -> tuple[str, bytes]:
    """The content type and the body that answer a request to the model with this message."""
    stream = request.get("stream")
    choice = {
        "index": 0,
        "delta" if stream else "message": message,
        "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
    }
    body = json.dumps({"id": "stub", "created": 0, "model": "stub", "choices": [choice]})
    if stream:
        return "text/event-stream", f"data: {body}\n\ndata: [DONE]\n\n".encode()
    return "application/json", body.encode()


def start_model(link: TextIO) -> str:
    """Serves chat completions by asking the other end of the link. Returns the base URL."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not self.path.endswith("/chat/completions"):
                return self.send_error(404)
            send(link, request)
            kind, body = completion(request, receive(link))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self) -> None:
            self.send_error(404)

    stub = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=stub.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{stub.server_port}/v1"


def main(link: TextIO) -> None:
    job = receive(link)
    if job["isolated"]:
        with socket.socket() as handle:  # A new network namespace has its loopback down.
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    url = job["config"]["model"]["base_url"] = start_model(link)
    config = json.dumps(job["config"], ensure_ascii=False)  # JSON is YAML.
    Path(os.environ["HERMES_HOME"], "config.yaml").write_text(config, encoding="utf-8")

    # Hermes reads its configuration when it is imported.
    from run_agent import AIAgent
    from tools.mcp_tool import discover_mcp_tools, shutdown_mcp_servers

    try:
        if not discover_mcp_tools():
            sys.exit("Hermes found no MCP tools")
        agent = AIAgent(
            base_url=url,
            api_key="stub",
            provider="custom",
            model="stub",
            enabled_toolsets=["mcp-studio"],
            max_iterations=90,
            tool_delay=0,
            quiet_mode=True,
            skip_memory=True,
            skip_context_files=True,
        )
        result = agent.run_conversation("Go.")
    finally:
        shutdown_mcp_servers()
    send(link, {"final": result.get("final_response") or ""})


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])).makefile("rw"))
