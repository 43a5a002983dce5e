import json
import sys
from typing import NamedTuple

import pytest

from fingerdesk.__main__ import main
from tests.support import PASSPHRASE


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def fingerdesk(monkeypatch, capsys, location, tmp_path):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fingerdesk", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(int(ended.value.code or 0), *capsys.readouterr())

    monkeypatch.setenv("FINGERDESK_REGISTRY", location)
    monkeypatch.setenv("FINGERDESK_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.chdir(tmp_path)
    return run
