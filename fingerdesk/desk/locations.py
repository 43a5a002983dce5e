"""What can be said before anyone signs in: of a registry's place, and of this desk."""

import os
import platform
from pathlib import Path

from platformdirs import user_config_path

from fingerdesk.files.outputs import write_private
from fingerdesk.model.text import clean_name
from fingerdesk.registry.database import Database, default_location
from fingerdesk.registry.engines.postgres import without_password

__all__ = ["default_location", "desk_name", "is_vacant", "name_desk", "without_password"]


def is_vacant(location: str) -> bool:
    return Database.is_vacant(location)


def _name_file() -> Path:
    return user_config_path("fingerdesk", appauthor=False) / "desk.txt"


def desk_name() -> str:
    """What its visits say of where they were. By default, the computer's."""
    chosen = _name_file().read_text("utf-8-sig", "replace") if _name_file().is_file() else ""
    return clean_name(os.environ.get("FINGERDESK_DESK") or chosen) or platform.node()


def name_desk(name: str) -> None:
    _name_file().parent.mkdir(parents=True, exist_ok=True)
    write_private(_name_file(), clean_name(name).encode())
