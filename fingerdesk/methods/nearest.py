"""What the methods that score every enrolled impression have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from fingerdesk.language import tr
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.vote import Ranking, vote
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress, in_parallel, with_progress


class ScoresEveryone(ABC):
    @abstractmethod
    def scores(self, probe: Template, gallery: Gallery) -> Array:
        """One for each impression in the gallery, higher for more alike."""

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        return vote(gallery.impressions, gallery.persons, self.scores(probe, gallery), k)

    def score_claim(self, probe: Template, gallery: Gallery, person: int) -> float:
        if person not in gallery.persons:
            raise FingerdeskError("no-prints", tr("This person has no prints that the method can use."))
        return float(self.scores(probe, gallery)[gallery.persons == person].max())

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        """Each image is enrolled as a person of its own, so no label reaches the method."""
        gallery = Gallery.from_templates(dict(enumerate(templates)), np.arange(len(templates)))
        rows = in_parallel(lambda template: self.scores(template, gallery), templates)
        scores = np.array(list(with_progress(rows, len(templates), progress)))
        return np.asarray((scores + scores.T) / 2)
