"""The hot loops: compiled for this computer when first used, and kept on its disk."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from fingerdesk.language import tr
from fingerdesk.runtime import Progress, no_progress

Function = TypeVar("Function", bound=Callable[..., Any])
ProgressBar = Callable[[str], AbstractContextManager[Progress]]  # takes its title

_loops: dict[Callable[..., Any], bool] = {}  # whether this process has had to compile it
_bar: ProgressBar = lambda _: nullcontext(no_progress)  # noqa: E731


def compiled(function: Function) -> Function:
    """The function releases the GIL."""
    from numba import njit

    _set_up_numba()
    _loops[function] = False
    return cast(Function, njit(function, nogil=True, cache=True, fastmath=True, error_model="numpy"))


def show_compiling(bar: ProgressBar) -> None:
    """Whichever thread has to compile opens the bar. Its progress must not raise."""
    global _bar
    _bar = bar


@cache
def _set_up_numba() -> None:
    from numba import config
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        """A loop compiles those that it calls within its own turn, and numba compiles on one thread at a time."""

        def __init__(self) -> None:
            self.open: list[ExitStack] = []

        def on_start(self, started: Any) -> None:
            if (loop := started.data["dispatcher"].py_func) in _loops:
                self.open.append(stack := ExitStack())
                if len(self.open) == 1:
                    self.progress = stack.enter_context(_bar(tr("Adapting to this computer, once only")))
                _loops[loop] = True
                fellows = [done for other, done in _loops.items() if _package(other) == _package(loop)]
                self.progress(sum(fellows) - 1, len(fellows))

        def on_end(self, ended: Any) -> None:
            if ended.data["dispatcher"].py_func in _loops:
                self.open.pop().close()

    config.CACHE_DIR = config.CACHE_DIR or _cache_folder()
    event.register("numba:compile", Listener())


def _package(loop: Callable[..., Any]) -> str:
    return loop.__module__.rpartition(".")[0]


def _cache_folder() -> str:
    """Empty for a checkout, whose cache lies beside the source, where the set-up clears it.

    numba would try an installed program's own folder first, and on Windows go on trying if that is in Program Files.
    """
    from platformdirs import user_cache_path

    if (Path(__file__).parent.parent / "pyproject.toml").exists():
        return ""
    return str(user_cache_path("fingerdesk", appauthor=False) / "compiled")
