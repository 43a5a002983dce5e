"""A Print -> its Analysis. It is computed once; the viewer, the inspector and every method read it."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.ink import relative_ink
from fingerdesk.analysis.marks import without_marks
from fingerdesk.analysis.mask import find_mask, textured_box
from fingerdesk.analysis.minutiae import find_minutiae
from fingerdesk.analysis.network import CELL, Maps, run_network, with_mirror_views
from fingerdesk.analysis.pattern import classify
from fingerdesk.analysis.pose import Pose, find_pose
from fingerdesk.analysis.quality import GOOD_QUALITY, quality
from fingerdesk.analysis.refusals import refuse_unless_one_finger
from fingerdesk.analysis.singularities import Singularities, find_singularities
from fingerdesk.analysis.traces import TRACE_ON_GLASS, in_cells, lies_round_a_smudge, shows_through
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array, Pattern, Pixels, Print

ANALYSIS_VERSION = 2  # part of every template's version; raise it with any change that alters an Analysis


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything here is measured in `pixels`, the part of the print that holds the finger."""

    print: Print
    origin: complex  # where `pixels` begins in the print
    pixels: Pixels
    maps: Maps
    mask: Array  # true for the cells of `maps` that are on the finger
    minutiae: Array
    chosen_core: complex | None = None  # the operator's, in place of the one found

    @property
    def core(self) -> complex:
        """The reference point, which arches have too."""
        return self.pose.point if self.chosen_core is None else self.chosen_core

    def with_core(self, point: complex | None) -> "Analysis":
        moved = copy(self)  # keeps what is already computed
        object.__setattr__(moved, "chosen_core", point)
        return moved

    @cached_property
    def skin(self) -> Array:
        """`mask` for each pixel of the whole print."""
        skin = np.zeros(self.print.pixels.shape, bool)
        (height, width), top, left = self.pixels.shape, int(self.origin.imag), int(self.origin.real)
        skin[top : top + height, left : left + width] = self.mask.repeat(CELL, 0).repeat(CELL, 1)[:height, :width]
        return skin

    @cached_property
    def quality(self) -> int:
        return quality(self.maps, self.mask, self.minutiae)

    @cached_property
    def singularities(self) -> Singularities:
        return find_singularities(self.maps.orientation, self.mask)

    @cached_property
    def pose(self) -> Pose:
        return find_pose(self.maps.orientation, self.mask, self.singularities)

    @cached_property
    def pattern(self) -> Pattern:
        return classify(self.maps.orientation, self.mask, self.singularities, self.pose)


def analyse(print_: Print) -> Analysis:
    """Raises `UnusablePrint`, with the reason, unless the image holds one finger. A poor one gets a closer look."""

    def read(maps: Maps) -> Analysis:
        mask = find_mask(maps, *seen)
        minutiae = find_minutiae(maps, mask)
        refuse_unless_one_finger(maps, mask, minutiae)
        return Analysis(print_, complex(columns.start, rows.start), print_.pixels[rows, columns], maps, mask, minutiae)

    contrast = local_contrast(print_.pixels)
    rows, columns = textured_box(contrast)
    seen = contrast[rows, columns], relative_ink(print_.pixels)[rows, columns]
    maps = run_network(*seen)
    if unmarked := without_marks(print_.pixels[rows, columns], maps, *seen):
        maps = run_network(*(seen := unmarked))
    analysis = read(maps)
    if analysis.quality < GOOD_QUALITY:
        with suppress(UnusablePrint):
            analysis = read(with_mirror_views(analysis.maps, *seen))
    mask, texture = analysis.mask, in_cells(np.abs(seen[0]), analysis.mask)
    if lies_round_a_smudge(analysis.maps, mask, seen[1]) or shows_through(analysis.pixels, texture, mask):
        raise UnusablePrint("trace-on-glass", tr(TRACE_ON_GLASS))
    return analysis
