"""Proves this system's built executable, in a real window and with no Python on PATH.

xvfb-run -s '-noreset -screen 0 1366x768x24' .venv/bin/python -m scripts.check_executable [RECORDING_FOLDER]

On Linux it needs xdotool, and umockdev for the U.are.U 4500 recording. For Windows, see scripts/windows.py.
"""

import sys

if sys.platform == "win32":
    from scripts.check_executable.on_windows import main
else:
    from scripts.check_executable.on_linux import main

main(*sys.argv[1:])
