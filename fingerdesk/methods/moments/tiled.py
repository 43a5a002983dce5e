"""`tiled-moments`: the same twelve invariants and vote, over tiles of upright, pressure-free pictures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.language import tr
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.masked import Tiled, evenly
from fingerdesk.methods.method import Stage
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import MomentSpace, closeness
from fingerdesk.methods.nearest import ScoresEveryone
from fingerdesk.methods.pictures import grey, gridded
from fingerdesk.methods.upright import POSES, SIDE, Upright, on_skin, stand_up, tiles, upright_frame
from fingerdesk.model.prints import Array

GRID, TILE = 8, 6  # tiles a side, and samples a tile's side
FEATURES = 12 * 3  # for each of three pictures
# phi1 and phi8 follow a tile's mean; the others follow its finer shape, which is less steady.
WEIGHTS = np.outer([1, 1, 0.5], [1, *[0.12] * 6, 1, *[0.12] * 4]).ravel().astype(np.float32)
UNSEEN_TILES, UNSEEN_DISTANCE = 3, 3.0  # a small overlap is filled out with so many tiles, so far apart (squared)


def _pictures(upright: Upright, poses: int) -> tuple[Array, Array]:
    """Skin, and the three pictures, which lie between 1 and 3."""
    skin, orientation, log_period = upright.views(GRID * TILE, poses)
    return skin, 2 + np.stack([orientation.real, orientation.imag, np.clip(2 * log_period, -1, 1)], axis=1)


def _features(upright: Upright, poses: int) -> Array:
    skin, pictures = _pictures(upright, poses)
    return on_skin(invariants(tiles(pictures, GRID)).swapaxes(1, 2).reshape(poses, GRID**2, FEATURES), skin, GRID)


@dataclass(frozen=True)
class TiledMoments(ScoresEveryone):
    name = "tiled-moments"
    version = f"{name} {ANALYSIS_VERSION}.2"

    def extract(self, analysis: Analysis) -> Template:
        upright = self._upright(analysis)
        return Template(_features(upright, 1).astype("<f4").tobytes(), upright=upright)

    def _upright(self, analysis: Analysis) -> Upright:
        orientation = analysis.maps.orientation / np.maximum(np.abs(analysis.maps.orientation), 0.5)
        return Upright.of(analysis, analysis.mask, orientation, np.log(analysis.maps.period / 9))

    def scores(self, probe: Template, gallery: Gallery) -> Array:
        def fit() -> tuple[MomentSpace, Tiled]:
            features = gallery.summaries("<f4").reshape(len(gallery), GRID**2, FEATURES)
            some = features[evenly(len(gallery), 100)].reshape(-1, FEATURES)
            space = MomentSpace.fit(np.nan_to_num(some[~np.isnan(some[:, 0])] if np.isfinite(some).any() else some))
            return space, Tiled.of(WEIGHTS * space.place(features))

        assert probe.upright
        space, enrolled = gallery.fitted(self, fit)
        posed = Tiled.of(WEIGHTS * space.place(_features(probe.upright, len(POSES))))
        shared = enrolled.present @ posed.present.T
        mean_squares = (enrolled.squared_distances(posed) + UNSEEN_TILES * UNSEEN_DISTANCE) / (shared + UNSEEN_TILES)
        return closeness(np.sqrt(mean_squares.min(axis=1)))

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        skin, pictures = _pictures(self._upright(analysis), 1)
        upright = 255 - stand_up(255 - analysis.pixels, analysis.core, analysis.pose.turn, SIDE, SIDE)
        tiled = (gridded(grey(np.where(skin[0] > 0.5, picture, 3), 1, 3), GRID) for picture in pictures[0])
        titles = tr("Level against steep ridges"), tr("Falling against rising ridges"), tr("Ridge spacing")
        shown = {tr("Upright, in tiles"): gridded(upright, GRID), **dict(zip(titles, tiled, strict=True))}
        return [Stage(title, one, frame=upright_frame(analysis, SIDE, len(one))) for title, one in shown.items()]
