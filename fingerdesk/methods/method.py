"""What a method of recognition must offer."""

from collections.abc import Sequence
from typing import Protocol

from fingerdesk.analysis import Analysis
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.vote import Ranking
from fingerdesk.prints import Array
from fingerdesk.runtime import Progress


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Templates are comparable only within a version, so it names every setting that shapes them."""

    def extract(self, analysis: Analysis) -> Template: ...

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """The k nearest persons in a gallery that is not empty, and their votes."""

    def likeness(self, probe: Template, gallery: Gallery, person: int) -> float:
        """The score of one person in the gallery."""

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        """A symmetric matrix of scores, higher for more alike."""
