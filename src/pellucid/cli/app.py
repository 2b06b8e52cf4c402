"""`pellucid app`."""

import errno
import sys
from collections.abc import Collection
from contextlib import ExitStack, suppress
lazy import secrets
lazy import socket
lazy import webbrowser
lazy from ipaddress import ip_address
lazy from threading import Thread

import click
lazy import ifaddr
lazy import segno
lazy import uvicorn

from pellucid.errors import InputError
lazy from pellucid.app.access import CLASS_PATH, Access
lazy from pellucid.app.server import create_app
lazy from pellucid.store.workspace import Workspace

USUAL_PORT = 8765


@click.command("app")
@click.argument("workspace", default="pellucid-workspace")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"By default {USUAL_PORT}, or any free one if that is taken.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--classroom", is_flag=True, help="Let a class on this network add drawings through a join link."
)
@click.option(
    "--address", metavar="IP", help="This machine's address for the class, if the one found is wrong."
)
def app_command(
    workspace: str, port: int | None, no_browser: bool, classroom: bool, address: str | None
) -> None:
    """Open pellucid in the browser: tables, learners and the sketch studio.

    WORKSPACE is the folder that keeps analyses and drawings; it is created if need be.

    \b
    Examples:
      pellucid app
      pellucid app year-9 --classroom
    """
    if address and not classroom:
        raise InputError("--address opens the app to a network, so it needs --classroom.")
    if address == "0.0.0.0":
        raise InputError("A class cannot open 0.0.0.0. Give this machine's own address, or no --address.")
    access = (
        Access(join_token=secrets.token_urlsafe(12), addresses=(address or _own_address(),))
        if classroom
        else Access()
    )
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        sockets = _listen(dict.fromkeys(["127.0.0.1", *access.addresses]), port, stack)
        store = Workspace(workspace)
        stack.enter_context(store.exclusive())
        config = uvicorn.Config(
            create_app(store, access),
            log_level="warning",
            proxy_headers=False,
            loop="asyncio",  # on Windows, the one that can start child processes
            ws="none",
            timeout_graceful_shutdown=3,
        )
        port = sockets[0].getsockname()[1]
        link = f"http://127.0.0.1:{port}/?token="
        click.echo(f"pellucid is at {link}{access.token}\nThe workspace is {store.folder}. Ctrl+C stops it.")
        if classroom:
            _invite(f"http://{access.addresses[0]}:{port}{CLASS_PATH}?token={access.join_token}")
        if not no_browser:  # some browsers are waited for, while they wait for the server
            Thread(target=webbrowser.open, args=[link + access.launch_token], daemon=True).start()
        uvicorn.Server(config).run(sockets)


def _invite(link: str) -> None:
    click.echo(f"The class joins at {link}")
    if sys.stdout.isatty():
        segno.make(link, micro=False).terminal(compact=sys.stdout.encoding.startswith("utf"))


def _listen(hosts: Collection[str], port: int | None, stack: ExitStack) -> list[socket.socket]:
    """On one port at each host, until the stack closes."""
    if port is None:
        with suppress(InputError):
            return _listen(hosts, USUAL_PORT, stack)
        return _listen(hosts, 0, stack)
    sockets = []
    with ExitStack() as opened:
        for host in hosts:
            try:
                sockets.append(opened.enter_context(socket.create_server((host, port))))
            except OSError as error:
                if error.errno in (errno.EADDRINUSE, errno.EACCES):
                    problem = "in use" if error.errno == errno.EADDRINUSE else "reserved"
                    raise InputError(f"Port {port} is {problem}. Give another --port, or none.") from None
                raise InputError(
                    f"{host} is no IPv4 address of this machine. Give another --address."
                ) from None
            # Or small answers would wait some 40 ms to be sent.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[-1].getsockname()[1]
        stack.enter_context(opened.pop_all())
    return sockets


def _own_address() -> str:
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [ip for ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
    if not usable:
        raise InputError(
            "This machine is on no network that a class could join. Connect it, or give --address."
        )
    # Home and school networks are mostly 192.168 or 10; containers tend to take 172.
    return min(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
