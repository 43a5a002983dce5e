"""The structure that the checks promise, and that they would notice its loss."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

from babel.messages.extract import extract_from_dir

from tests.support import ROOT

SOURCE = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in (ROOT / "fingerdesk").rglob("*.py")}
PLANTED = {  # an import for each contract to catch
    "Imports point down": ("files/images.py", "fingerdesk.analysis.network"),
    "Only the window and the reports import Qt": ("desk/desk.py", "PySide6"),
    "Only the server imports FastAPI": ("gui/window.py", "fastapi"),
    "The registry is reached only through the desk": (
        "server/routes.py",
        "fingerdesk.registry.store",
    ),
    "No two modules import each other": ("model/text.py", "fingerdesk.model.directory"),
}


def test_each_contract_fails_on_a_planted_import(tmp_path):
    shutil.copytree(ROOT / "fingerdesk", tmp_path / "fingerdesk", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, module in PLANTED.values():
        (tmp_path / "fingerdesk" / name).write_text(f"{SOURCE[f'fingerdesk/{name}']}\nimport {module}\n", "utf-8")
    lint = subprocess.run(
        [Path(sys.executable).with_name("lint-imports")], cwd=tmp_path, capture_output=True, text=True
    )
    assert dict(re.findall(r"(?m)^(.+) (KEPT|BROKEN)$", lint.stdout)) == dict.fromkeys(PLANTED, "BROKEN")


def test_the_window_and_the_commands_start_without_the_server():
    code = "import sys, fingerdesk.__main__; print(*sys.modules); import fingerdesk.gui.app; print(*sys.modules)"
    commands, window = (
        set(line.split()) for line in subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    )
    assert not commands & {"numpy", "sqlalchemy"}
    assert not window & {"fastapi", "pydantic", "starlette", "uvicorn", "fingerdesk.server"}


def test_nothing_above_the_desk_reaches_into_its_ledger():
    assert [
        name for name, text in SOURCE.items() if ".ledger" in text and not name.startswith("fingerdesk/desk/")
    ] == []


def test_every_error_has_a_code_and_a_translated_message():
    kinds = {"FingerdeskError", "UnusablePrint", "RegistryError", "NotAllowed", "ReaderError", "Resting"}
    calls = [
        (name, node)
        for name, text in SOURCE.items()
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in kinds and len(node.args) == 2
    ]
    assert len(calls) > 100
    for name, call in calls:
        code, message = call.args
        assert not isinstance(code, ast.Constant) or re.fullmatch(r"[a-z]+(-[a-z0-9]+)*", code.value), name
        literal = [part for part in (getattr(message, "values", [message])) if isinstance(part, ast.Constant)]
        assert not [part.value for part in literal if re.search(r"[a-z]", part.value)], name


def test_the_messages_can_be_extracted_for_translation():
    found = {
        message
        for _, _, message, *_ in extract_from_dir(ROOT / "fingerdesk", keywords={"tr": None, "translatable": None})
    }
    assert found >= {"Nobody has the ID {0}.", "right index", "Good print.", "Enroll", "joined two records"}
