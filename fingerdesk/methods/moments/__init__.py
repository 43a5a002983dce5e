"""`moments`: twelve invariants of a picture of the ROI, and a k-NN vote (Lafta and Abbas)."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.pattern import plausible_patterns
from fingerdesk.analysis.roi import LARGEST_ROI_SIZE, SMALLEST_ROI_SIZE, crop_roi, roi_corner
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.moments.flow import DISC, flow_measures, flow_picture
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import MomentSpace, closeness, typical
from fingerdesk.methods.nearest import ScoresEveryone
from fingerdesk.methods.pictures import heat_colours
from fingerdesk.methods.vote import Ranking, vote
from fingerdesk.model.prints import Array, Pattern

BITS = {pattern: 1 << place for place, pattern in enumerate(Pattern)}
SUMMARY = np.dtype([("values", "<f8", 12), ("pattern", "u1"), ("plausible", "u1")])  # the last two as `BITS`
USUAL_SIDES = {"flow": 192, "grey": 128}  # px: the disc's diameter, tuned on crossmatch, and the paper's square
CLASS_PENALTY = 2.0  # with the flow, added to the distance to another class; mates lie about 3.5 apart
SHOWN_SHADE = 0.3  # either side of 1, over which the colours of the flow picture run
MOST_FITTED, AT_ONCE = 50_000, 5000  # impressions: of more, a sample of the people fits the space
OTHER_CLASS = -100  # with the grey, added to a score, which puts it below every one in the probe's class


@dataclass(frozen=True)
class Moments(ScoresEveryone):
    roi_size: int = 0  # px; 0 for the picture's usual
    count: int = 12  # or Hu's 7
    within_class: bool = True
    picture: str = "flow"  # or the paper's raw "grey"
    name = "moments"

    def __post_init__(self) -> None:
        if not (
            self.picture in USUAL_SIDES and self.count in (7, 12) and SMALLEST_ROI_SIZE <= self.side <= LARGEST_ROI_SIZE
        ):
            words = tr("picture is flow or grey, count 7 or 12, and roi_size {0} to {1}.")
            raise ValueError(words.format(SMALLEST_ROI_SIZE, LARGEST_ROI_SIZE))

    @property
    def of_flow(self) -> bool:
        """The ROI is then a disc, and otherwise a square."""
        return self.picture == "flow"

    @property
    def side(self) -> int:
        return self.roi_size or USUAL_SIDES[self.picture]

    @property
    def version(self) -> str:
        return f"{self.name} {ANALYSIS_VERSION}.2 {self.picture} w={self.side}"

    def centre(self, analysis: Analysis) -> complex:
        """Of the ROI. The square lies on whole pixels."""
        return analysis.core if self.of_flow else roi_corner(analysis.core, self.side) + (self.side - 1) / 2 * (1 + 1j)

    def roi(self, analysis: Analysis) -> Array:
        """What the moments are taken of."""
        if self.of_flow:
            return flow_picture(flow_measures(analysis, self.side), typical().weights)
        return crop_roi(analysis.print.pixels, analysis.origin + analysis.core, self.side)

    def shown(self, roi: Array) -> Array:
        """In 8 bits, at the print's scale. The flow's shade is a colour, and its fading rim is opacity."""
        return self._disc(roi / np.maximum(DISC, 1e-9) + (DISC == 0) - 1, SHOWN_SHADE) if self.of_flow else roi

    def _disc(self, values: Array, reach: float) -> Array:
        values, opacity = (cv2.resize(part, (self.side, self.side)) for part in (values, DISC))
        return heat_colours(values, -reach, reach, opacity)

    def values(self, analysis: Analysis) -> Array:
        return invariants(self.roi(analysis))

    def extract(self, analysis: Analysis) -> Template:
        plausible = sum(BITS[pattern] for pattern in plausible_patterns(analysis.pattern, analysis.mask, analysis.pose))
        return Template(np.array((self.values(analysis), BITS[analysis.pattern], plausible), SUMMARY).tobytes())

    def vector(self, template: Template) -> Array:
        """The invariants that count."""
        return np.array(np.frombuffer(template.summary, SUMMARY)[0]["values"][: self.count])

    def vectors(self, gallery: Gallery) -> Array:
        return np.array(gallery.summaries(SUMMARY)[:, 0]["values"][:, : self.count])

    def space(self, gallery: Gallery) -> tuple[MomentSpace, Array]:
        """Fitted on the enrolled impressions alone, and their places in it."""

        def fit() -> tuple[MomentSpace, Array]:
            values = gallery.summaries(SUMMARY)[:, 0]["values"][:, : self.count]
            rows = np.flatnonzero(gallery.persons % (len(gallery) // MOST_FITTED + 1) == 0)  # their keys are random
            rows = rows[np.argsort(gallery.impressions[rows])]  # rows have no fixed order
            space = (
                MomentSpace.of_flow(values[rows], gallery.persons[rows])
                if self.of_flow
                else MomentSpace.fit(values[rows])
            )
            places = np.empty(values.shape, np.float32)
            for start in range(0, len(places), AT_ONCE):
                places[start : start + AT_ONCE] = space.place(values[start : start + AT_ONCE])
            return space, places

        return gallery.fitted(self, fit)

    def typical_space(self) -> MomentSpace | None:
        """For when nobody is enrolled. Raw grey differs too much between sensors to have one."""
        return MomentSpace.of_flow(np.empty((0, self.count)), np.empty(0)) if self.of_flow else None

    def other_class(self, probe: Template, gallery: Gallery) -> Array:
        own, others = np.frombuffer(probe.summary, SUMMARY)[0], gallery.summaries(SUMMARY)[:, 0]
        apart = (own["plausible"] & others["pattern"] | own["pattern"] & others["plausible"]) == 0
        return np.asarray(apart & self.within_class)

    def scores(self, probe: Template, gallery: Gallery) -> Array:
        space, enrolled = self.space(gallery)
        place, parts = (
            space.place(self.vector(probe)).astype(np.float32),
            np.split(enrolled, range(AT_ONCE, len(enrolled), AT_ONCE)),
        )
        distances = np.concatenate([np.linalg.norm(part - place, axis=1) for part in parts], dtype=float)
        apart = self.other_class(probe, gallery)
        return (
            closeness(distances + CLASS_PENALTY * apart) if self.of_flow else closeness(distances) + OTHER_CLASS * apart
        )

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """With the grey, as in the paper, impressions of another class are listed last and do not vote."""
        return vote(gallery.impressions, gallery.persons, self.scores(probe, gallery), k, 0)

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        def in_roi(title: str, picture: Array) -> Stage:
            return Stage(title, picture, frame=Frame.round(self.centre(analysis), self.side, len(picture)))

        measures = flow_measures(analysis, self.side) if self.of_flow else ()
        titles = tr("Radial against circling ridges"), tr("The ridges' spiral"), tr("Ridge spacing")
        return [
            Stage(tr("The print"), analysis.pixels, frame=Frame()),
            *(in_roi(title, self._disc(part, 1)) for title, part in zip(titles, measures, strict=False)),
            in_roi(
                tr("The ridge-flow picture") if self.of_flow else tr("The ROI, in raw grey"),
                self.shown(self.roi(analysis)),
            ),
        ]
