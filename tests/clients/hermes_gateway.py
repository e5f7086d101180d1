"""Starts the real Hermes gateway between a mock Telegram and a scripted model.

    with gateway(studio_home(folder / "hermes", [SERVER, "--root", root])) as chat:
        chat.say("Hello")  # See `chat.py`.

Hermes runs in a network namespace that holds only loopback. Where namespaces are
not to be had, set HERMES_STUDIO_NO_NETNS=1.
"""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml
from chat import PATIENCE, Chat
from hermes_loop import OFFLINE
from mock_server import Mocks
from mock_telegram import OWNER, Json
from studio import COMMANDS, SERVER

WORKER = Path(__file__).with_name("gateway_worker.py")
LOGS = ["worker.log", "errors.log", "mcp-stderr.log"]


def studio_home(home: Path, server: list[str]) -> Path:
    """Makes a Hermes home whose model has the studio's tools and `clarify`."""
    config = {
        "mcp_servers": {"studio": {"command": server[0], "args": server[1:]}},
        "platform_toolsets": {"telegram": ["studio", "clarify"]},
        "tools": {"tool_search": {"enabled": "off"}},
    }
    home.mkdir()
    (home / "config.yaml").write_text(json.dumps(config, ensure_ascii=False), "utf-8")
    return home


def hermes(folder: Path, *arguments: str | Path) -> None:
    """Runs Hermes' command line with no network, for the user whose home is `folder`."""
    isolate = [] if os.environ.get("HERMES_STUDIO_NO_NETNS") else ["unshare", "-rn"]
    run_at_home(folder, *isolate, Path(sys.executable).with_name("hermes"), *arguments)


def run_at_home(folder: Path, *argv: str | Path) -> None:
    env = {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "HOME": str(folder),
        "HERMES_DISABLE_LAZY_INSTALLS": "1",
    }
    done = subprocess.run(argv, env=env, cwd=folder, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done


def installed_profile(folder: Path, root: Path) -> Path:
    """Writes the profile, has Hermes install it, and deletes the source. Returns its home."""
    out, home = folder / "profile", folder / ".hermes/profiles/studio"
    run_at_home(folder, COMMANDS, "profile", out, "--root", root)
    hermes(folder, "profile", "install", out, "--yes")
    shutil.rmtree(out)
    server = yaml.safe_load((home / "config.yaml").read_text("utf-8"))["mcp_servers"]["studio"]
    assert Path(server["command"]).name == SERVER.name, server
    return home


@contextmanager
def gateway(home: Path) -> Iterator[Chat]:
    """Runs Hermes in this home or profile folder. A failure comes with Hermes' logs.

    The mocks are added to its config.yaml, whose servers and toolsets are left alone.
    """
    with ExitStack() as stack:
        link = start_worker(stack, home)
        try:
            _, (listener,), _, _ = socket.recv_fds(link, 1, 1)
            mocks = stack.enter_context(Mocks(socket.socket(fileno=listener)))
            threading.Thread(target=mocks.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(mocks.shutdown)
            configure(home / "config.yaml", mocks.url)
            link.sendall(b".")
            assert link.recv(1), "the gateway did not start"
            threading.Thread(target=report_exit, args=[link.dup(), mocks], daemon=True).start()
            yield Chat(mocks)
        except Exception as error:
            for path in filter(Path.exists, [home / "logs" / name for name in LOGS]):
                error.add_note(f"{path.name}:\n{path.read_text(errors='replace')[-2000:]}")
            raise


def start_worker(stack: ExitStack, home: Path) -> socket.socket:
    """Returns the link to a worker that lives as long as the stack."""
    scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="hermes-"))
    env = {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "HOME": scratch,
        "TMPDIR": scratch,
        "HERMES_HOME": str(home),
        "HERMES_DISABLE_LAZY_INSTALLS": "1",
        "HERMES_TELEGRAM_DISABLE_FALLBACK_IPS": "1",
        "TELEGRAM_BOT_TOKEN": "1:mock",
        "TELEGRAM_ALLOWED_USERS": str(OWNER["id"]),
        "TELEGRAM_HOME_CHANNEL": str(OWNER["id"]),
        # The last reaction to a message is how the test knows that a turn is over.
        "TELEGRAM_REACTIONS": "true",
    }
    isolated = not os.environ.get("HERMES_STUDIO_NO_NETNS")
    ours, theirs = socket.socketpair()
    stack.enter_context(ours).settimeout(PATIENCE)
    argv = [sys.executable, str(WORKER), str(theirs.fileno()), "isolated" if isolated else "shared"]
    (home / "logs").mkdir(exist_ok=True)
    with theirs, (home / "logs" / LOGS[0]).open("w") as log:
        worker = subprocess.Popen(
            ["unshare", "-rn"] * isolated + argv,
            env=env,
            cwd=scratch,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    # Without this mark, the next gateway in this home would resume the chat as after a crash.
    stack.callback((home / ".clean_shutdown").touch)
    stack.callback(worker.wait)
    stack.callback(worker.kill)
    return ours


def report_exit(link: socket.socket, mocks: Mocks) -> None:
    """Fails a waiting test as soon as the worker is gone."""
    with link:
        select.select([link], [], [])
    mocks.events.put(AssertionError("the gateway exited"))


def configure(path: Path, url: str) -> None:
    model = {"provider": "custom", "default": "stub", "context_length": 200_000}
    telegram = {"base_url": f"{url}/bot", "base_file_url": f"{url}/file/bot"}
    mocked = OFFLINE | {
        "model": model | {"base_url": f"{url}/v1", "api_key": "stub"},
        "platforms": {"telegram": {"enabled": True, "extra": telegram}},
        "approvals": {"destructive_slash_confirm": False},
        "display": {"tool_progress": "off"},
        "memory": {"nudge_interval": 0},
        "stt": {"enabled": False},
    }
    config = merged(yaml.safe_load(path.read_text("utf-8")), mocked)
    path.write_text(json.dumps(config, ensure_ascii=False), "utf-8")  # JSON is YAML.


def merged(base: Json, changes: Json) -> Json:
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if nested else value
    return result
