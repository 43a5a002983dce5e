"""fingerdesk-window.exe, which the Start menu opens: the same program, with no console."""

import ctypes
import io
import sys
from pathlib import Path

from fingerdesk.__main__ import main

ERROR_ICON = 0x10

# numba marks its cache with the executable, so two would each spoil the other's.
sys.executable = str(Path(sys.executable).with_name("fingerdesk.exe"))
sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), (said := io.StringIO())
try:
    main()
except SystemExit as ended:
    if ended.code:
        ctypes.windll.user32.MessageBoxW(None, said.getvalue(), "fingerdesk", ERROR_ICON)
    raise
