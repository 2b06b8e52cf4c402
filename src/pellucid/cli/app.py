"""`pellucid app`."""

import secrets
import socket
import webbrowser
lazy from ipaddress import ip_address

import click
lazy import ifaddr
lazy import segno
lazy import uvicorn

from pellucid.errors import InputError
lazy from pellucid.app.access import CLASS_PATH, Access
lazy from pellucid.app.server import create_app
lazy from pellucid.store.workspace import Workspace


@click.command("app")
@click.argument("workspace", default="pellucid-workspace")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="By default 8765, or any free one if that is taken."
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
    access = (
        Access(join_token=secrets.token_urlsafe(12), addresses=(address or _own_address(),))
        if classroom
        else Access()
    )
    store = Workspace(workspace)
    with store.exclusive():
        sockets = _listen(["127.0.0.1", *(host for host in access.addresses if host != "127.0.0.1")], port)
        port = sockets[0].getsockname()[1]
        link = f"http://127.0.0.1:{port}/?token={access.token}"
        click.echo(f"pellucid is at {link}\nThe workspace is {store.folder}. Ctrl+C stops it.")
        if classroom:
            join = f"http://{access.addresses[0]}:{port}{CLASS_PATH}?token={access.join_token}"
            click.echo(f"The class joins at {join}")
            segno.make(join, micro=False).terminal(compact=True)
        if not no_browser:
            webbrowser.open(link)
        config = uvicorn.Config(
            create_app(store, access),
            log_level="warning",
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run(sockets)


def _listen(hosts: list[str], port: int | None) -> list[socket.socket]:
    try:
        first = socket.create_server((hosts[0], 8765 if port is None else port))
        sockets = [first, *(socket.create_server((host, first.getsockname()[1])) for host in hosts[1:])]
    except OSError as error:
        if port is None:
            return _listen(hosts, 0)
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Give another --port or --address."
        ) from None
    for listener in sockets:  # or small answers would wait some 40 ms to be sent
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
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
