"""An object that lives in a process of its own, so that a library's crash or hang ends only that process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread, Timer
from time import monotonic
from typing import IO, Any, NoReturn, Protocol, Self, cast

GRACE = 2  # seconds that a helper has to release its reader
STOP_CHECK = 0.05  # seconds


class Served(Protocol):
    def cancel(self) -> None:
        """From another thread, when the program hangs up: ends a call that would go on waiting."""

    def close(self) -> None: ...


class Crashed(Exception):
    """The helper ended without answering."""


class Helper:
    """Holds `kind(*arguments)`. A library that it loads finds its parts in `folder` or the system's."""

    def __init__(self, kind: Callable[..., Served], *arguments: object, folder: Path | None = None) -> None:
        program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "fingerdesk"]
        inherited = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
        searched = [path for path in (*inherited, str(folder or "")) if Path(path).is_absolute()]
        self._process = subprocess.Popen(
            [sys.executable, *program, "--helper"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(searched)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._send((kind, arguments))

    def call(self, method: str, stop: Event, seconds: float, *arguments: object) -> Any:
        """What the method returns, or None once stopped. Raises what the method does, `Crashed` or `TimeoutError`."""
        if stop.is_set():
            return None
        self._send((method, arguments))
        reading = ThreadPoolExecutor(1, "helper")  # Windows cannot poll a pipe
        answer, deadline = reading.submit(pickle.load, self._answers), monotonic() + seconds
        reading.shutdown(wait=False)  # its thread ends with the answer, or with the helper
        while not wait([answer], STOP_CHECK).done:
            if stop.is_set():
                return None
            if monotonic() > deadline:
                raise TimeoutError
        if answer.exception():
            raise Crashed(f"exit status {self._end()}")
        if isinstance(value := answer.result(), Exception):
            raise value
        return value

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._end()
        self._answers.close()

    def _send(self, request: object) -> None:
        with suppress(OSError):  # it has ended, which the answer shows
            pickle.dump(request, self._requests)
            self._requests.flush()

    def _end(self) -> int:
        with suppress(OSError):
            self._requests.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self._process.kill()
        return self._process.wait()


def serve() -> NoReturn:
    """The helper's side."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Libraries print. And on Windows, loading one blocks while another thread is reading the standard input.
    for standard in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    kind, arguments = pickle.load(requests)
    served: Served = kind(*arguments)
    asked: SimpleQueue[tuple[str, tuple[object, ...]] | None] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                asked.put(pickle.load(requests))
        asked.put(None)
        Timer(GRACE, os._exit, [1]).start()  # should the library hang, and the program be gone
        served.cancel()

    Thread(target=listen, daemon=True).start()
    try:
        while request := asked.get():
            method, arguments = request
            try:
                answer = getattr(served, method)(*arguments)
            except Exception as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
    finally:
        try:
            served.close()
        finally:
            os._exit(0)  # without waiting for the library's threads
