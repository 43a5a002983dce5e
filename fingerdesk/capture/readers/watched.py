"""A folder into which another program saves its captures."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import monotonic, time

from fingerdesk.analysis.reading import read_print
from fingerdesk.capture.readers.reader import Press, Presses, ReaderError
from fingerdesk.files.contents import ENDINGS
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

LOOK_EVERY = 0.05  # seconds
SETTLED = 0.2  # seconds unchanged before a file is read
GIVE_UP = 10.0  # seconds unchanged before one that cannot be read is reported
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
        known = self._stamps()
        begun_earlier = {
            path for path, (_, changed) in known.items() if time() - changed / 1e9 < RECENT and not _readable(path)
        }
        while not stop.is_set():
            yield self._press(known, begun_earlier, stop)

    def _press(self, known: dict[Path, Stamp], begun_earlier: set[Path], stop: Event) -> Press:
        first_seen: dict[tuple[Path, Stamp], float] = {}
        while not stop.wait(LOOK_EVERY):
            stamps, old = self._stamps(), set(known.values())
            new = [(path, stamp) for path, stamp in stamps.items() if stamp not in old]
            first_seen = {arrival: first_seen.get(arrival, monotonic()) for arrival in new}
            for (path, stamp), since in first_seen.items():
                if monotonic() < since + SETTLED:
                    continue
                try:
                    taken = read_print(path)
                except UnusablePrint:
                    if monotonic() < since + GIVE_UP:
                        continue
                    known[path] = stamp
                    raise
                known[path] = stamp
                if path in begun_earlier:
                    begun_earlier.remove(path)
                    continue
                self._remove(path)
                yield taken
                return

    def _stamps(self) -> dict[Path, Stamp]:
        stamps = {}
        try:
            for entry in os.scandir(self.folder):
                if (path := Path(entry)).suffix.lower() in ENDINGS and not entry.name.startswith("."):
                    with suppress(FileNotFoundError):
                        stamps[path] = entry.stat().st_size, entry.stat().st_mtime_ns
        except OSError as error:
            raise ReaderError(
                "unreadable-folder",
                tr("The watched folder, {0}, cannot be read: {1}. Choose another.").format(self.folder, error.strerror),
            ) from error
        return stamps

    def _remove(self, path: Path) -> None:
        try:
            if self.remove_taken:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise ReaderError(
                "unwritable-folder",
                tr("{0} cannot be removed from the watched folder: {1}. Check its permissions.").format(
                    path.name, error.strerror
                ),
            ) from error


def _readable(path: Path) -> bool:
    try:
        read_print(path)
    except UnusablePrint:
        return False
    return True
