"""Results go to standard output, as words or JSON; everything else goes to standard error."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import typer

from fingerdesk.desk.replies import to_json
from fingerdesk.language import tr

if TYPE_CHECKING:
    from rich.console import Console

    from fingerdesk.desk.desk import Desk
    from fingerdesk.model.events import Ruling
    from fingerdesk.runtime import Progress

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a file's name must not steer the terminal


def report(as_json: bool, words: str, /, **fields: object) -> None:
    print(to_json(fields) if as_json else CONTROL_CHARACTERS.sub("?", words), flush=True)


def complain(words: str) -> None:
    print(CONTROL_CHARACTERS.sub("?", words), file=sys.stderr)


@cache
def _console() -> "Console":
    """One for all bars, so that they stack."""
    from rich.console import Console

    return Console(stderr=True)


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """Shown on a terminal only, and only once there is progress to show."""
    from rich.progress import Progress as Bar

    console = _console()
    with Bar(
        console=console, transient=True, redirect_stdout=sys.stdout.isatty(), disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


@contextmanager
def telling_of_flags(desk: "Desk") -> Iterator[None]:
    """For a change that is allowed to leave records flagged."""
    before = {person.key: person.flags for person in desk.directory().to_review}
    yield
    for person in (directory := desk.directory()).to_review:
        for concern in directory.concerns(person):
            if concern.flag and concern.flag not in before.get(person.key, ()):
                complain(tr("{0} is now flagged, and no plain match. {1}").format(person.label, concern.words))


def ruling_words(ruling: "Ruling | None") -> str:
    return f"{ruling.headline}. {ruling.words}" if ruling else ""


def recovery_key_words(key: str) -> str:
    return tr("Recovery key: {0}\nIt is shown only now. Write it down, and keep it away from this computer.").format(
        key
    )


def at_terminal() -> bool:
    """Whether anyone can answer a question. Windows calls NUL a terminal too, but reads only a console as no file."""
    is_file = isinstance(getattr(getattr(sys.stdin, "buffer", None), "raw", None), io.FileIO)
    return sys.stdin.isatty() and not (sys.platform == "win32" and is_file)


def agree(question: str, plan: Callable[[], list[str]]) -> None:
    """Show what is about to be done and ask, if anyone is there to answer."""
    if at_terminal():
        complain("\n".join(plan()))
        typer.confirm(question, abort=True, err=True)
