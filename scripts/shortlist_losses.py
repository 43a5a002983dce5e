"""Measures how many mates the shortlist loses in a large gallery of different fingers.

python -m scripts.shortlist_losses SET... --donors FOLDER... [--gallery 100000]

Of each labelled set, a finger's first three impressions are enrolled and the rest are probes. The gallery is filled
with strangers, half made from the sets' own prints and half from the donors'. Real fingers come near a probe
more often than strangers do, so the losses are given again with both passes keeping that many times fewer.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fingerdesk.evaluation.accuracy import first_of_each
from fingerdesk.evaluation.strangers import strangers
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Entry, Gallery
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, threshold
from fingerdesk.methods.minutiae.shortlist import quotas, ranked_rows, shortlist
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.model.prints import Array
from training.samples import Labelled, real

NEAREST = 5


def usable(labelled: Labelled) -> Labelled:
    return labelled.only(np.array([bool(template.detail) for template in labelled.templates]))


def outcomes(labelled: Labelled, gallery: Gallery, hardness: float) -> Array:
    """A row a probe: its best score against its mates, those shortlisted, and those left in a stricter list."""
    first = first_of_each(labelled.fingers, 3)
    enrolled, probes, start = usable(labelled.only(first)), usable(labelled.only(~first)), len(gallery)
    gallery.add(Entry(0, -1 - finger, template.summary) for template, finger in zip(*enrolled, strict=True))
    found = []
    for probe, finger in zip(*probes, strict=True):
        mates = np.flatnonzero(enrolled.fingers == finger)
        scores = np.array([MATCHER.score(probe, enrolled.templates[mate]) for mate in mates])
        template = unpack(probe.detail)
        kept, size = (round(quota / hardness) for quota in quotas(template, len(gallery)))
        stricter = ranked_rows(template, gallery.summaries(np.uint8), kept)[:size]
        lists = start + mates, shortlist(probe.detail, gallery, 1), stricter
        found.append([scores[np.isin(start + mates, rows)].max(initial=0) for rows in lists])
    gallery.remove((-1 - np.unique(enrolled.fingers)).tolist())
    return np.array(found)


def hardness_of_real(labelled: Labelled, others: Sequence[Labelled]) -> float:
    """Among other fingers' real prints and a stranger made from each, how many times as often the real are nearest."""
    templates = [template for part in (labelled, *others) for template in part.templates]
    templates += strangers([template.detail for template in templates], count := len(templates))
    summaries = np.array([np.frombuffer(template.summary, np.uint8) for template in templates])
    nearest = []
    for probe, finger in zip(*labelled, strict=True):
        rows = ranked_rows(unpack(probe.detail), summaries, len(summaries))
        nearest.append(rows[~np.isin(rows % count, np.flatnonzero(labelled.fingers == finger))][:NEAREST])
    return float(np.sum(np.array(nearest) < count) / np.sum(np.array(nearest) >= count))


def measure(sets: Sequence[Labelled], donors: Sequence[Labelled], size: int) -> None:
    donors, gallery = list(map(usable, donors)), Gallery(list)
    hardness = hardness_of_real(usable(sets[0]), donors)
    print(f"real fingers are {hardness:.1f} times as often among a probe's {NEAREST} nearest as strangers are")
    for parts in map(usable, sets), donors:
        made = strangers([template.detail for part in parts for template in part.templates], size // 2)
        gallery.add(Entry(key, key, template.summary) for key, template in enumerate(made, len(gallery)))
    best, *listed = np.vstack([outcomes(labelled, gallery, max(hardness, 1)) for labelled in sets]).T
    for title, least in ("a match", threshold(size)), ("a review", threshold(size) - REVIEW_MARGIN):
        due = best >= least
        lost, stricter = (f"{np.sum(scores[due] < least)} ({np.mean(scores[due] < least):.2%})" for scores in listed)
        print(
            f"{due.sum()} of {len(best)} probes reach {title} with a mate: {lost} lost; allowing for that, {stricter}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--donors", type=Path, nargs="+", required=True, help="of other fingers than the sets'")
    parser.add_argument("--gallery", type=int, default=100_000)
    args = parser.parse_args()
    measure(list(map(real, args.sets)), list(map(real, args.donors)), args.gallery)


if __name__ == "__main__":
    main()
