"""Runs the real Hermes gateway until the link to `hermes_gateway.py` closes.

It opens a port on its own loopback and hands the listening socket over the link.
So the mocks run in the test's process, while Hermes stays in its network namespace.
"""

import asyncio
import fcntl
import os
import socket
import struct
import sys
import threading

from hermes_worker import IFF_UP, SIOCSIFFLAGS


def stay_on_loopback() -> None:
    """Turns off Hermes' look-ups of outside hosts, and refuses any other before it is sent."""

    def guard(event: str, args: tuple[object, ...]) -> None:
        host = args[0] if event == "socket.getaddrinfo" else None
        if event == "socket.connect" and isinstance(args[1], tuple):
            host = args[1][0]
        if host not in (None, "127.0.0.1", b"127.0.0.1"):
            raise OSError("loopback only")

    async def no_addresses() -> list[str]:
        return []

    sys.addaudithook(guard)
    from agent import model_metadata, models_dev
    from plugins.platforms.telegram import telegram_network

    models_dev.fetch_models_dev = model_metadata.fetch_model_metadata = lambda *_, **__: {}
    telegram_network.discover_fallback_ips = no_addresses


def run_gateway(link: socket.socket) -> None:
    """Tells the link when the start is over, since Hermes puts an earlier message aside."""
    from gateway.run import GatewayRunner, start_gateway

    start = GatewayRunner.start

    async def start_and_tell(runner: GatewayRunner) -> bool:
        started = await start(runner)
        if started:
            link.sendall(b".")
        return started

    GatewayRunner.start = start_and_tell
    asyncio.run(start_gateway())


def exit_when_closed(link: socket.socket) -> None:
    link.recv(1)
    os._exit(0)  # The gateway has no way to be stopped from another thread.


def main(link: socket.socket, isolated: bool) -> None:
    if isolated:
        with socket.socket() as handle:  # A new network namespace has its loopback down.
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.send_fds(link, [b"."], [listener.fileno()])

    # Hermes reads its configuration when it is imported, so wait until that names the port.
    if not link.recv(1):
        return
    threading.Thread(target=exit_when_closed, args=[link], daemon=True).start()
    stay_on_loopback()
    run_gateway(link)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), isolated=sys.argv[2] == "isolated")
