"""Opens the port, and runs the app on it with uvicorn."""

import ipaddress
import socket
from typing import TYPE_CHECKING

from irbidaf.errors import InputError
from irbidaf.files import blaming
from irbidaf.server.app import create_app
from irbidaf.server.guard import TOKEN_VARIABLE, Guard
from irbidaf.server.labels import LabelFile
from irbidaf.server.service import Service

if TYPE_CHECKING:
    import uvicorn


def listen(host: str, port: int, token: str | None) -> socket.socket:
    if token is None and not _is_loopback(host):
        raise InputError(
            f"--host {host} lets other machines in, so set {TOKEN_VARIABLE} to a secret "
            "for them to send as a bearer token"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with blaming(address_of(host, port)):
        listener = socket.create_server((host, port), family=family)
    # Otherwise each reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(
    service: Service, labels: LabelFile | None, host: str, token: str | None
) -> "uvicorn.Server":
    """Its `run([listener])` ends at TERM or Ctrl-C, once the requests in flight are answered."""
    import uvicorn

    service.reader.ask("Does it answer?", "It does.")
    app = Guard(create_app(service, labels), host, token)
    # No access log, since an address can hold a question.
    config = uvicorn.Config(app, lifespan="off", ws="none", access_log=False, log_level="warning")
    return uvicorn.Server(config)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
