"""How the program finds its files and uses the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Called with the steps done and their total. It cancels the work by raising.
Progress = Callable[[int, int], None]

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


def no_progress(done: int, total: int) -> None:
    """For callers that show none."""


def resource(name: str) -> Path:
    return Path(str(files("fingerdesk.resources") / name))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], lead: int = 0) -> Generator[Result, None, None]:
    """`map` on every core. It runs only a little ahead, or by `lead`, so memory stays flat and stopping is prompt."""
    with ThreadPoolExecutor(CORES) as pool:
        ahead: deque[Future[Result]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > max(2 * CORES, lead):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


@contextmanager
def one_core() -> Iterator[None]:
    """For timing."""
    global CORES
    usual, CORES = CORES, 1
    try:
        yield
    finally:
        CORES = usual


def with_progress(items: Iterable[Item], total: int, progress: Progress) -> Iterator[Item]:
    progress(0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(done, total)
