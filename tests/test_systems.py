"""What differs on Windows, macOS and ARM, as far as it can be shown on any system."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.core
from packaging.requirements import Requirement

from fingerdesk import Sample
from fingerdesk.cli import options
from fingerdesk.files import images
from fingerdesk.files.contents import holds_prints
from fingerdesk.files.outputs import write_private
from fingerdesk.registry.engines.sqlite import Sqlite
from tests.support import ROOT, is_private, pixels, refused, save


class AsWindows:
    name = "nt"

    def __getattr__(self, attribute):
        return getattr(os, attribute)


def test_a_folder_that_cannot_be_written_is_tried_once(tmp_path, monkeypatch):
    tries = []

    def deny(*arguments):
        tries.append(arguments)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("tempfile._os", AsWindows())
    monkeypatch.setattr(os, "mkdir", deny)
    with refused("unwritable-file"):
        write_private(tmp_path / "out.png", b"")


def test_a_private_file_inherits_no_access(tmp_path):
    write_private(tmp_path / "out.png", b"")
    assert is_private(tmp_path / "out.png")


def test_nobody_is_asked_for_a_passphrase_through_the_null_device(desk, location):
    command = [sys.executable, "-m", "fingerdesk", "people", "--registry", location]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120, check=False)
    assert (ran.returncode, "no terminal" in ran.stderr) == (2, True)


def test_windows_expands_the_names_of_images_and_nothing_else(desk, fingerdesk, monkeypatch, tmp_path):
    monkeypatch.setattr(typer.core, "os", AsWindows())
    monkeypatch.setattr(options, "sys", SimpleNamespace(platform="win32"))
    for touch in range(3):
        save(tmp_path / "scans [1]" / f"{touch}.png", 1, touch)
    ran = fingerdesk("enroll", "--id", "~", "--name", "$PATH %PATH%", "--field", "Row=*", "scans [1]/*.png")
    assert ran.status == 0, ran.err
    (person,) = fingerdesk("people", "--json").lines
    assert (person["id"], person["name"], person["fields"]) == ("~", "$PATH %PATH%", {"Row": "*"})
    assert len(fingerdesk("identify", "scans [1]/?.png", "none*.png", "--json").lines) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="the cache's folder is moved by XDG_CACHE_HOME")
def test_an_installed_program_compiles_into_the_users_cache(tmp_path):
    (package := tmp_path / "site-packages" / "installed").mkdir(parents=True)
    shutil.copy(ROOT / "fingerdesk" / "compiling.py", package)
    (package / "loop.py").write_text("from compiling import compiled\n@compiled\ndef one(): return 1\none()")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
    subprocess.run([sys.executable, package / "loop.py"], env=environment, check=True)
    (index,) = tmp_path.rglob("*.nbi")
    assert tmp_path / "cache" / "fingerdesk" in index.parents


def test_a_commit_reaches_the_disk_on_macos(tmp_path):
    with closing(Sqlite(str(tmp_path / "registry.db"))) as registry, registry.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.parametrize(
    ("system", "machine", "wanted"),
    [("linux", "x86_64", True), ("win32", "AMD64", True), ("linux", "aarch64", False), ("darwin", "x86_64", False)],
)
def test_wsq_is_required_only_where_it_has_wheels(system, machine, wanted):
    needed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    (wsq,) = (one for one in needed if one.name == "wsq")
    assert wsq.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == wanted


def test_without_wsq_the_rest_is_read():
    code = """import sys; sys.modules["wsq"] = None
from fingerdesk.files.images import *
assert is_image(encode_image(np.zeros((9, 9), np.uint8))) and "WSQ" not in FORMATS and ending_of(b"FMR") == ".iso"
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_without_wsq_its_files_are_refused_by_name(tmp_path, monkeypatch):
    (file := tmp_path / "print.wsq").write_bytes(images.encode_image(pixels(1), ".wsq"))
    monkeypatch.setattr(images, "FORMATS", [name for name in images.FORMATS if name != "WSQ"])
    assert (holds_prints(file.read_bytes()), images.ending_of(file.read_bytes())) == (True, ".wsq")
    with refused("no-wsq"):
        Sample.read(file)
    with refused("no-wsq"):
        images.encode_image(pixels(1), ".wsq")


def test_the_executable_leaves_out_the_desktops_libraries_on_linux_alone():
    spec = ast.parse((ROOT / "fingerdesk.spec").read_text("utf-8"))
    (pattern,) = (n.value for n in spec.body if ast.unparse(n).startswith("UNUSED_FILES ="))
    unused = eval(ast.unparse(pattern), {"re": re, "LANGUAGES": "fr"})
    names = "libX11.so.6", "libglib-2.0.so.0", "libstdc++.so.6", "libX11.6.dylib", "libglib-2.0.0.dylib"
    assert [Path(name).suffix != ".dylib" for name in names] == [bool(unused.search(name)) for name in names]
