"""A folder into which another program saves its captures."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import monotonic, time

from platformdirs import user_config_path

from fingerdesk.analysis.reading import read_print
from fingerdesk.capture.readers.reader import Press, Presses, ReaderError
from fingerdesk.files.contents import ENDINGS
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Print

LOOK_EVERY = 0.05  # seconds
SETTLED = 0.2  # seconds unchanged before a file is read
GIVE_UP = 10.0  # seconds before one that cannot be read, or removed, is reported
RECENT = 60  # seconds; an older leftover is not still being written

Stamp = tuple[int, int]  # size and time of last change; a renamed file keeps its stamp


@dataclass(frozen=True)
class WatchedFolder:
    folder: Path
    remove_taken: bool
    key = "folder"

    @property
    def name(self) -> str:
        return tr("Watched folder")

    def presses(self, stop: Event) -> Presses:
        with _alone():
            watch = _Watch(self.folder, self.remove_taken)
            while not stop.is_set():
                yield watch.press(stop)


class _Watch:
    def __init__(self, folder: Path, remove_taken: bool) -> None:
        self._folder, self._remove_taken = folder, remove_taken
        stamps = self._stamps()
        # Files that are out of turn: begun before arming, or overtaken. Once whole they are passed over.
        self._late = {path for path, (_, at) in stamps.items() if time() - at / 1e9 < RECENT and not _readable(path)}
        self._known = {path: stamp for path, stamp in stamps.items() if path not in self._late}
        self._to_remove: dict[Path, float] = {}  # since when

    def press(self, stop: Event) -> Press:
        first_seen: dict[tuple[Path, Stamp], float] = {}
        begun: dict[Path, None] = {}  # in order
        while not stop.wait(LOOK_EVERY):
            stamps, old = self._stamps(), set(self._known.values())
            self._late &= stamps.keys()
            new = sorted((path for path in stamps if stamps[path] not in old), key=lambda path: stamps[path][1])
            begun = dict.fromkeys(path for path in (*begun, *new) if path in stamps and stamps[path] not in old)
            first_seen = {(path, stamps[path]): first_seen.get((path, stamps[path]), monotonic()) for path in begun}
            for place, ((path, stamp), since) in enumerate(first_seen.items()):
                if monotonic() < since + SETTLED:
                    continue
                try:
                    taken: Print | UnusablePrint = read_print(path)
                except UnusablePrint as error:
                    if monotonic() < since + GIVE_UP:
                        continue
                    taken = error
                self._known[path] = stamp
                if path in self._late:
                    self._late.remove(path)
                    continue
                self._late.update(one for one in list(begun)[:place] if self._known.get(one) != stamps[one])
                if isinstance(taken, UnusablePrint):
                    raise taken
                if self._remove_taken:
                    self._to_remove[path] = monotonic()
                    self._remove(stamps, report=False)
                yield taken
                return
            self._remove(stamps, report=True)

    def _stamps(self) -> dict[Path, Stamp]:
        stamps = {}
        try:
            for path in self._folder.iterdir():
                if path.suffix.lower() in ENDINGS and not path.name.startswith("."):
                    with suppress(FileNotFoundError, PermissionError):  # on Windows, the latter while it is deleted
                        stamps[path] = (facts := path.stat()).st_size, facts.st_mtime_ns
        except OSError as error:
            words = tr("The watched folder, {0}, cannot be read: {1}. Choose another.")
            raise ReaderError("unreadable-folder", words.format(self._folder, error.strerror)) from error
        return stamps

    def _remove(self, stamps: dict[Path, Stamp], *, report: bool) -> None:
        """On Windows a file stays for as long as its maker or a virus scanner has it open."""
        for path, since in list(self._to_remove.items()):
            try:
                if stamps.get(path) == self._known[path]:  # or it holds the next person's print by now
                    path.unlink(missing_ok=True)
                del self._to_remove[path]
            except OSError as error:
                if report and monotonic() > since + GIVE_UP:
                    del self._to_remove[path]
                    words = tr("{0} cannot be removed from the watched folder: {1}. Check its permissions.")
                    raise UnusablePrint("unwritable-folder", words.format(path.name, error.strerror)) from error


@contextmanager
def _alone() -> Iterator[None]:
    """Two windows would each take some of the files, and show the last person's name for the rest."""
    from filelock import FileLock, Timeout

    file = user_config_path("fingerdesk", appauthor=False, ensure_exists=True) / "watching.lock"
    try:
        with FileLock(file, blocking=False, thread_local=False):
            yield
    except Timeout as error:
        raise ReaderError("reader-busy", tr("A second fingerdesk is watching the folder. Close it.")) from error


def _readable(path: Path) -> bool:
    try:
        read_print(path)
    except UnusablePrint:
        return False
    return True
