"""The entry point: the only module that knows the command line, the window and the server."""

import gc
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fingerdesk.desk.programs.serving import Server


def open_window(location: str | None, demo: bool) -> None:
    from fingerdesk.gui.app import run_window

    run_window(location, demo, start_server)


def start_server(*arguments: Any) -> "Server":
    from fingerdesk.server.running import RunningServer

    return RunningServer(*arguments)


def main() -> None:
    if sys.argv[1:] == ["--helper"]:
        from fingerdesk.helper import serve

        serve()
    from fingerdesk.cli import run

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and the cores have prints to work on
    gc.set_threshold(200_000, 100)  # a registry is millions of objects, and few of them are garbage
    run(open_window, start_server)


if __name__ == "__main__":
    main()
