"""How the commands and the window start a server, which they do not import."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from fingerdesk.runtime import Progress

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.desk.programs.reception import Reception

HOST, PORT = "127.0.0.1", 8417
RATE = 100  # requests a second, for each token


class ServerOptions(NamedTuple):
    host: str = HOST
    port: int = PORT  # 0 for any that is free
    certificate: Path | None = None
    key: Path | None = None  # unless it is in the certificate's file
    rate: int = RATE


class Server(Protocol):
    url: str

    def stop(self) -> None:
        """Returns once the requests under way have been answered."""


StartServer = Callable[["Desk", ServerOptions, "Reception | None", Progress], Server]  # a window has a reception
