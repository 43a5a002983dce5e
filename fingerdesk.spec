# The standalone executable. `python scripts/build.py` runs this and makes the archive.
import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions, version
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_dynamic_libs

ROOT = Path(SPECPATH)
VERSION = version("fingerdesk")
ICON = str(ROOT / "resources" / "fingerdesk.png")  # PyInstaller converts it for macOS
LINUX, WINDOWS, MACOS = (sys.platform == name for name in ("linux", "win32", "darwin"))

COMPILED = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in (ROOT / "fingerdesk").rglob("*.py")
    if "@compiled" in path.read_text(encoding="utf-8")
]
UNUSED_MODULES = [
    *("tkinter", "readline", "curses", "setuptools", "pip", "pygments", "sympy", "google", "pydoc_data"),
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtUiTools", "PySide6.QtDBus"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
]
LANGUAGES = "|".join(path.stem for path in (ROOT / "resources" / "translations").glob("*.po"))
UNUSED_FILES = re.compile(
    rf"PySide6/(Qt/)?translations/(?!qtbase_({LANGUAGES})[._])"
    r"|plugins/(egldevice|generic|imageformats/(?!(lib)?qjpeg)|networkinformation|tls)|EglFS|EglFs|Qt6Network|opengl32sw"
    r"|libq(eglfs|linuxfb|minimal|vnc|vkkhr|gtk3)|libonnxruntime\.|cv2/data|opencv_videoio|__pycache__"
    r"|^(api-ms-win-.*|ucrtbase)\.dll"  # Windows 10 uses its own
    # On Linux the desktop's own copies serve. A bundled GLib would also shadow the one that libfprint was built with.
    r"|^lib(glib|gio|gobject|gmodule|gthread|gdk|gtk|atk|cairo|pango|pixman|harfbuzz\.|gbm|udev|systemd|X11\.|stdc)(?!.*dylib)"
)

analysis = Analysis(
    [str(ROOT / "fingerdesk" / "__main__.py")],
    pathex=[SPECPATH],
    binaries=collect_dynamic_libs("libusb_package"),
    datas=[
        (str(ROOT / "resources"), "fingerdesk/resources"),
        (str(ROOT / "docs"), "fingerdesk/docs"),
        (str(ROOT / "fingerdesk" / "registry" / "migrations"), "fingerdesk/registry/migrations"),
    ],
    hiddenimports=[
        *("sqlalchemy.dialects.postgresql.psycopg", "psycopg", "psycopg_binary", "libusb_package", "fingerdesk.__main__"),
        *("uvicorn.lifespan.off", "uvicorn.loops.asyncio", "uvicorn.protocols.http.h11_impl"),  # it imports by name
    ],
    excludes=UNUSED_MODULES,
    # Kept as files, so that numba's cache follows them and not the working directory.
    module_collection_mode={module: "py" for module in COMPILED},
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def stripped(binaries):
    """Without debugging symbols. The libraries that wheels have renamed are left, since stripping corrupts them."""
    for name, source, kind in binaries:
        if LINUX and kind != "SYMLINK" and not re.search(r"\.libs/|PySide6|cv2|numpy|PIL|psycopg", name):
            (copy := Path(workpath, "stripped", name)).parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
            source = str(copy)
        yield name, source, kind


def with_one_runtime(binaries):
    """Several wheels bring Microsoft's C++ runtime. The first loaded serves them all, and an older one crashes ONNX's."""
    import pefile

    runtime = [entry for entry in binaries if re.search(r"(?i)\b(msvcp|vcruntime|concrt)140(_\w+)?\.dll$", entry[0])]
    by_age = sorted(runtime, key=lambda entry: pefile.PE(entry[1], fast_load=True).OPTIONAL_HEADER.MinorLinkerVersion)
    newest = {Path(name).name.lower(): source for name, source, _ in by_age}
    return [entry for entry in binaries if entry not in runtime] + [(*pair, "BINARY") for pair in newest.items()]


def licences():
    """Beside those in resources/licences, where About finds them all."""
    yield "fingerdesk.txt", ROOT / "LICENSE"
    for package in distributions():
        texts = [f for f in package.files or () if re.search(r"(?i)licen[cs]e|copying|notice|authors", f.name) and f.suffix not in (".py", ".pyc")]
        for text in texts or [f for f in package.files or () if f.name == "METADATA"]:
            if package.name.lower() not in ("pip", "setuptools", "fingerdesk"):
                yield f"{package.name}-{package.version}/{'-'.join(text.parts[1:])}", text.locate()
    for text in [*Path(sys.base_prefix).glob("LICENSE*"), *Path(sys.base_prefix).glob("lib/python3*/LICENSE*")][:1]:
        yield "Python.txt", text


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
    names = {"ProductName": "fingerdesk", "FileDescription": "fingerdesk", "ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in names.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 1200])])
    return info.VSVersionInfo(ffi=info.FixedFileInfo(numbers, numbers), kids=[info.StringFileInfo([table]), language])


def program(name, scripts, **how):
    utf8 = [("X utf8", None, "OPTION")]  # paths with any letters work whatever the locale
    return EXE(modules, scripts, utf8, name=name, exclude_binaries=True, **how)


modules, binaries = PYZ(analysis.pure), list(stripped(used(analysis.binaries)))
if WINDOWS:
    Image.open(ICON).save(icon := str(Path(workpath, "fingerdesk.ico")))
    looks, binaries = {"icon": icon, "version": windows_version()}, with_one_runtime(binaries)
    window = ("window", str(ROOT / "scripts" / "packaging" / "window.py"), "PYSOURCE")
    programs = [
        program("fingerdesk", analysis.scripts, hide_console="hide-early", **looks),  # unless it was started in one
        program("fingerdesk-window", [*analysis.scripts[:-1], window], console=False, **looks),
    ]
else:
    programs = [program("fingerdesk", analysis.scripts, console=LINUX, icon=ICON if MACOS else None)]
notices = [(f"fingerdesk/resources/licences/{name}", str(text), "DATA") for name, text in licences()]
folder = COLLECT(*programs, binaries, used(analysis.datas), notices, name="fingerdesk")
if LINUX:
    shutil.copy(ROOT / "scripts" / "packaging" / "add-to-menu", folder.name)
if MACOS:
    plist = {"NSHighResolutionCapable": True, "LSBackgroundOnly": False}
    BUNDLE(folder, name="fingerdesk.app", icon=ICON, bundle_identifier="fingerdesk", version=VERSION, info_plist=plist)
