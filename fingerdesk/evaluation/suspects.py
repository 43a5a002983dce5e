"""Images that seem not to show the finger that they name, as the default matcher judges."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.minutiae.scale import SAME_SITTING, threshold
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

# Without a match elsewhere, a stray must be too good to have failed by wear, and no nearer its own than a stranger is.
CLEAR_QUALITY, STRANGERS_SCORE = 60, 20.0
FEWEST_WITNESSES = 3  # impressions that agree with one another against it


class Witness(NamedTuple):
    template: Template  # the default matcher's
    quality: int | None


class Suspect(NamedTuple):
    place: int
    nearest: int  # the image of another finger that it matches; failing that, the nearest of its own
    score: float


def find_suspects(
    witnesses: Sequence[Witness | None], fingers: Array, progress: Progress = no_progress
) -> list[Suspect]:
    """A stray matches none of its finger's main group of images. A poor print is one too, so more is asked of it."""
    usable = {place: witness for place, witness in enumerate(witnesses) if witness}

    def split(finger: int) -> tuple[list[int], list[int]]:
        """The finger's largest group of matching images, if there is one, and the rest."""
        own = [place for place in np.flatnonzero(fingers == finger).tolist() if place in usable]
        group = {place: place for place in own}
        for a, b in combinations(own, 2):
            if group[a] != group[b] and MATCHER.score(usable[a].template, usable[b].template) >= SAME_SITTING:
                group = {place: group[a] if label == group[b] else label for place, label in group.items()}
        groups = [[place for place in own if group[place] == label] for label in set(group.values())]
        second, first = sorted([[], [], *groups], key=len)[-2:]
        main = first if len(first) > len(second) else []
        return main, [place for place in own if place not in main]

    numbers = np.unique(fingers).tolist()
    splits = list(with_progress(in_parallel(split, numbers), len(numbers), progress))
    settled = Gallery.from_templates({place: usable[place].template for main, _ in splits for place in main}, fingers)

    def judge(stray: tuple[int, list[int]]) -> Suspect | None:
        place, main = stray
        template, quality = usable[place]
        for other in MATCHER.rank(template, settled, 1).candidates if len(settled) else ():
            if other.score >= threshold(len(settled)):
                return Suspect(place, other.impression, other.score)
        if len(main) >= FEWEST_WITNESSES and (quality or 0) >= CLEAR_QUALITY:
            score, nearest = max((MATCHER.score(template, usable[mate].template), mate) for mate in main)
            return Suspect(place, nearest, score) if score < STRANGERS_SCORE else None
        return None

    strays = [(place, main) for main, rest in splits for place in rest]
    return sorted(filter(None, with_progress(in_parallel(judge, strays), len(strays), progress)))
