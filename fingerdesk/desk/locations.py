"""What can be said of a registry's place before anyone signs in."""

from fingerdesk.registry.database import Database, default_location
from fingerdesk.registry.engines.postgres import without_password

__all__ = ["default_location", "is_vacant", "without_password"]


def is_vacant(location: str) -> bool:
    return Database.is_vacant(location)
