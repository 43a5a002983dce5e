"""Enroll fingerprints and identify people. The names here are the Python API; see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0.dev0"

if TYPE_CHECKING:
    from fingerdesk.desk.checks import FingerPrints
    from fingerdesk.desk.desk import Desk
    from fingerdesk.desk.verdict import Decision
    from fingerdesk.methods.sample import Sample
    from fingerdesk.model.errors import FingerdeskError, UnusablePrint
    from fingerdesk.model.prints import Finger, Print

__all__ = ["Decision", "Desk", "Finger", "FingerPrints", "FingerdeskError", "Print", "Sample", "UnusablePrint"]


def __getattr__(name: str) -> object:
    """Import on first use, so that `fingerdesk --help` loads no heavy library."""
    for home in (
        ("model.errors", "model.prints", "methods.sample", "desk.checks", "desk.verdict", "desk.desk")
        if name in __all__
        else ()
    ):
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
