"""A minimal file server on the Python SDK: it hashes on read, and writes durably."""

import fcntl
import hashlib
import json
import os
import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer

ROOT = Path(sys.argv[1])
server = MCPServer("python-peer", log_level="ERROR")


@server.tool(structured_output=False)
async def read_text_file(path: str) -> str:
    data = (ROOT / Path(path).name).read_bytes()
    reply = {"sha256": hashlib.sha256(data).hexdigest(), "text": data.decode()}
    return json.dumps(reply, ensure_ascii=False)


@server.tool(structured_output=False)
async def write_file(path: str, content: str) -> str:
    data = content.encode()
    folder = os.open(ROOT, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        with open(ROOT / ".staged", "wb") as staged:
            staged.write(data)
            staged.flush()
            os.fsync(staged.fileno())
        os.replace(ROOT / ".staged", ROOT / Path(path).name)
        os.fsync(folder)
    finally:
        os.close(folder)
    return hashlib.sha256(data).hexdigest()


server.run()
