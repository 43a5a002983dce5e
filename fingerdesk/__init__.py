"""Enroll fingerprints and identify people. The names here are the Python API; see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.desk.enrollment.touches import FingerPrints
    from fingerdesk.methods.sample import Sample
    from fingerdesk.model.errors import FingerdeskError, UnusablePrint
    from fingerdesk.model.prints import Finger, Print
    from fingerdesk.model.records import Consent
    from fingerdesk.model.verdict import Decision

__all__ = [
    "Consent",
    "Decision",
    "Desk",
    "Finger",
    "FingerPrints",
    "FingerdeskError",
    "Print",
    "Sample",
    "UnusablePrint",
]

_HOMES = "model.errors", "model.prints", "model.records", "model.verdict", "methods.sample", "desk.desk"


def __getattr__(name: str) -> object:
    """Import on first use, so that `fingerdesk --help` loads no heavy library."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
