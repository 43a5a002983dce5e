"""`zernike`: pseudo-Zernike moments of sub-images, and a Bayesian network (Deepika et al.)."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.nearest import ScoresEveryone
from fingerdesk.methods.pictures import grey, gridded, orientation_colours
from fingerdesk.methods.upright import (
    LEAST_SKIN,
    POSES,
    SIDE,
    Upright,
    on_skin,
    stand_up,
    tiles,
    untiled,
    upright_frame,
)
from fingerdesk.methods.vote import Ranking, tally
from fingerdesk.methods.zernike.bayes import Network
from fingerdesk.methods.zernike.polynomials import moments, orders, reconstruction
from fingerdesk.methods.zernike.preparation import Prepared, prepare
from fingerdesk.model.prints import Array


@dataclass(frozen=True)
class Zernike(ScoresEveryone):
    grid: int = 10  # sub-images a side; 1 is the whole image
    order: int = 3
    literal: bool = False  # the paper's features: magnitudes of the enhanced grey, not moments of its directions
    name = "zernike"

    def __post_init__(self) -> None:
        if not (1 <= self.grid <= 12 and 1 <= self.order <= (5 if self.grid == 1 else 3)):
            raise ValueError(tr("grid is 1 to 12, and order 1 to 3, or to 5 for the whole image."))

    @property
    def version(self) -> str:
        return f"{self.name} {ANALYSIS_VERSION}.2 {self.grid} {self.order} {self.literal}"

    @property
    def _samples(self) -> int:
        return self.grid * max(SIDE // (1 if self.literal else CELL) // self.grid, 8)

    def extract(self, analysis: Analysis) -> Template:
        prepared = prepare(analysis.pixels)
        upright = _upright(analysis, prepared)
        if self.literal:
            return Template(self._magnitudes(analysis, prepared, upright).astype("<f2").tobytes())
        return Template(self._features(upright, 1).astype("<f2").tobytes(), upright=upright)

    def _on_skin(self, features: Array, skin: Array) -> Array:
        return on_skin(features, skin, self.grid, LEAST_SKIN * min(self.grid / 6, 1))  # a large tile is seldom full

    def _features(self, upright: Upright, poses: int) -> Array:
        """The moments of the ridges' direction, and the three real numbers of the first order for their spacing."""
        skin, orientation, spacing = upright.views(self._samples, poses)
        direction = moments(tiles(orientation * skin, self.grid), self.order)
        level, slope, *_ = np.moveaxis(moments(tiles(spacing, self.grid), 1), -1, 0)
        return self._on_skin(np.dstack([direction.real, direction.imag, level.real, slope.real, slope.imag]), skin)

    def _magnitudes(self, analysis: Analysis, prepared: Prepared, upright: Upright) -> Array:
        picture = stand_up(1 - prepared.enhanced / 255, analysis.core, analysis.pose.turn, SIDE, self._samples)
        found = np.abs(moments(tiles(picture[None], self.grid), self.order))[
            ..., [q >= 0 for _, q in orders(self.order)]
        ]
        return self._on_skin(found, upright.views(self._samples)[0])

    def scores(self, probe: Template, gallery: Gallery) -> Array:
        """Log odds; a claim is accepted above 0."""

        def tiled(summaries: Array) -> Array:
            return summaries.reshape(len(summaries), self.grid**2, -1)

        network = gallery.fitted(self, lambda: Network.fit(tiled(gallery.summaries("<f2")), gallery.persons, self.grid))
        return network.log_odds(
            self._features(probe.upright, len(POSES))
            if probe.upright
            else tiled(np.frombuffer(probe.summary, "<f2")[None])
        )

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """There are no neighbours to vote: the likeliest person gets the one vote."""
        scores = self.scores(probe, gallery)
        return tally(gallery.impressions, gallery.persons, scores, k, {int(gallery.persons[scores.argmax()]): 1})

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        prepared = prepare(analysis.pixels)
        skin, orientation, _ = _upright(analysis, prepared).views(self._samples)
        rebuilt = untiled(
            reconstruction(
                moments(tiles(orientation[0] * skin[0], self.grid), self.order), self.order, SIDE // self.grid
            ),
            self.grid,
        )
        roi = cv2.resize(prepared.roi.astype(np.uint8), prepared.binary.shape[::-1]) > 0
        on_print = {
            tr("Binarized"): grey(prepared.binary),
            tr("The ROI"): grey(np.where(roi, prepared.binary, 0.8)),
            tr("Enhanced by db10"): grey(np.where(roi, prepared.enhanced, 255), 0, 255),
        }
        upright = {
            tr("Ridge directions, upright, in tiles"): gridded(
                orientation_colours(orientation[0] * skin[0]), self.grid
            ),
            tr("Rebuilt from the moments"): orientation_colours(rebuilt),
        }
        return [
            *(Stage(title, one, frame=Frame()) for title, one in on_print.items()),
            *(Stage(title, one, frame=upright_frame(analysis, SIDE, len(one))) for title, one in upright.items()),
        ]


def _upright(analysis: Analysis, prepared: Prepared) -> Upright:
    return Upright.of(analysis, prepared.roi & analysis.mask, prepared.directions, np.log(analysis.maps.period / 9))
