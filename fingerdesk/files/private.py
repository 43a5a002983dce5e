"""Files and folders that only their user can read, on any system."""

import ctypes
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

DRAFTS = ".fingerdesk-"  # begins the name of a folder that holds a file being written


def touch_private(path: Path) -> None:
    path.touch(0o600)
    _restrict(path, 0o600)


@contextmanager
def draft_folder(parent: Path | None = None) -> Iterator[Path]:
    """It goes with all that it holds. On Windows, `tempfile` would retry almost for ever where it may not write."""
    (folder := Path(parent or gettempdir(), DRAFTS + secrets.token_hex(6))).mkdir(0o700)
    try:
        _restrict(folder, 0o700)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if sys.platform == "win32":
    from ctypes.wintypes import DWORD, HANDLE, LPVOID, LPWSTR

    OWN_TOKEN, TOKEN_USER, SDDL_REVISION = HANDLE(-4), 1, 1
    PROTECTED_DACL = DWORD(0x8000_0004)  # the access list, which is not to inherit
    NO_ACCESS_LISTS = 1, 5, 50  # errors of a memory stick or a share: invalid function, access denied, not supported

    _advapi, _kernel = ctypes.WinDLL("advapi32", use_last_error=True), ctypes.WinDLL("kernel32")

    def _restrict(path: Path, mode: int) -> None:
        """Modes mean nothing here. The list admits the user, the administrators and the system, and inherits nobody."""
        handed_down = "OICI" if path.is_dir() else ""
        entries = "".join(f"(A;{handed_down};FA;;;{who})" for who in (_user(), "BA", "SY"))
        descriptor, convert = LPVOID(), _advapi.ConvertStringSecurityDescriptorToSecurityDescriptorW
        _demand(convert(f"D:P{entries}", SDDL_REVISION, ctypes.byref(descriptor), None))
        done = _advapi.SetFileSecurityW(str(path), PROTECTED_DACL, descriptor)
        _kernel.LocalFree(descriptor)
        _demand(done or ctypes.get_last_error() in NO_ACCESS_LISTS)

    def _user() -> str:
        """The security identifier, as text."""
        user, text = (LPVOID * 32)(), LPWSTR()  # a TOKEN_USER begins with a pointer to it
        _demand(_advapi.GetTokenInformation(OWN_TOKEN, TOKEN_USER, user, ctypes.sizeof(user), ctypes.byref(DWORD())))
        _demand(_advapi.ConvertSidToStringSidW(LPVOID(user[0]), ctypes.byref(text)))
        identifier = str(text.value)
        _kernel.LocalFree(text)
        return identifier

    def _demand(succeeded: int) -> None:
        if not succeeded:
            raise ctypes.WinError(ctypes.get_last_error())

else:

    def _restrict(path: Path, mode: int) -> None:
        with suppress(OSError):  # a memory stick has no modes
            path.chmod(mode)
