"""One person's intervals and the rules that fired, as pictures and words."""

import cv2
import numpy as np

from fingerdesk.language import tr
from fingerdesk.methods.method import Stage
from fingerdesk.methods.pictures import GRID_COLOUR, grey, gridded
from fingerdesk.methods.roughsets.rules import Intervals, RuleBook
from fingerdesk.methods.roughsets.zones import FEATURES
from fingerdesk.model.prints import Array

STEP = 36  # px, an interval's height and a feature's width in the picture
PROBE_COLOUR = 47, 116, 224, 255


def explain(book: RuleBook, person: int, probe: Array) -> list[Stage]:
    rows, agreement = np.flatnonzero(book.persons == person).tolist(), book.agreement(probe)
    intervals = book.intervals.of(rows[0])
    fired = [mask for row in rows for mask in book.fired(row, agreement[row]).tolist()]
    tested = np.array(fired, int)[:, None] >> np.arange(FEATURES) & 1
    midpoints = intervals.midpoints(probe)
    terms = ([tr("zone {0} = {1:.1f}").format(z + 1, midpoints[z]) for z in np.flatnonzero(zones)] for zones in tested)
    rules = [tr("If {0}").format(tr(" and ").join(tests) or tr("anything")) for tests in terms]
    usage = grey(tested.sum(axis=0).reshape(3, 3).repeat(96, axis=0).repeat(96, axis=1), max(len(fired), 1), 0)
    legend = [
        tr("Nine intervals of {0:.1f}, from {1:.1f}.").format(intervals.width[0], intervals.lowest[0]),
        tr("Dots are the enrolled values, and bars this print's."),
    ]
    return [
        Stage(tr("Intervals, zone by zone"), _interval_chart(intervals, book.samples[rows], probe), legend, person),
        Stage(
            tr("Zones tested by the {0} rules that fired").format(len(fired)),
            gridded(usage, 3),
            list(dict.fromkeys(rules)),
            person,
        ),
    ]


def _interval_chart(intervals: Intervals, samples: Array, probe: Array) -> Array:
    height = STEP * (FEATURES + 1)
    chart = np.full((height, STEP * FEATURES, 4), 255, np.uint8)
    chart[STEP // 2 :: STEP, :, :3] = 190

    def level(value: float) -> int:
        return int(np.clip(height - STEP * (0.5 + (value - intervals.lowest[0]) / intervals.width[0]), 2, height - 3))

    for zone in range(FEATURES):
        for value in samples[:, zone]:
            cv2.circle(chart, (STEP * zone + STEP // 2, level(value)), 4, GRID_COLOUR, -1, cv2.LINE_AA)
        cv2.line(
            chart, (STEP * zone + 5, level(probe[zone])), (STEP * (zone + 1) - 5, level(probe[zone])), PROBE_COLOUR, 3
        )
    return chart
