"""Finds a maker's library, and loads it."""

import ctypes
import os
import re
import sys
import sysconfig
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple


class Cause(Enum):
    UNLOADABLE = auto()  # the library, or a part of it
    UNREACHABLE = auto()  # the library finds no reader, or cannot open it
    BUSY = auto()
    OTHER = auto()


class Fault(Exception):
    def __init__(self, cause: Cause, detail: str) -> None:
        """`detail` goes into bug reports, so it holds no folder and no serial number."""
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail

    def __str__(self) -> str:
        return self.detail


class Library(NamedTuple):
    windows_file: str
    linux_file: str
    program_folders: tuple[str, ...] = ()  # within Program Files, where it may be in place of System32

    @property
    def name(self) -> str:
        return self.windows_file if sys.platform == "win32" else self.linux_file

    def find(self, chosen_folder: str) -> Path | None:
        """In the operator's folder, or where its maker installs it. Never by `PATH` or in the current folder."""
        if sys.platform == "win32":
            system = [Path(os.environ.get("SYSTEMROOT", ""), "System32")]
            system += [Path(os.environ.get("PROGRAMFILES", ""), folder) for folder in self.program_folders]
        else:
            folders = "local/lib64", "local/lib", "lib64", f"lib/{sysconfig.get_config_var('MULTIARCH')}", "lib"
            system = [Path("/usr", folder) for folder in folders]
        files = (folder / self.name for folder in (Path(chosen_folder), *system) if folder.is_absolute())
        return next(filter(os.path.isfile, files), None)


def load(file: Path) -> Any:
    """For the helper process only. These libraries load their other parts by name, so the search is narrowed first."""
    try:
        os.chdir(file.parent)
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetDllDirectoryW(str(file.parent))
            return ctypes.WinDLL(str(file), use_last_error=True)  # all four makers declare stdcall
        return ctypes.CDLL(str(file))
    except OSError as error:
        without_folders = re.sub(r"(\w:)?[\\/].*[\\/]", "", str(error), flags=re.DOTALL)
        raise Fault(Cause.UNLOADABLE, without_folders) from error
