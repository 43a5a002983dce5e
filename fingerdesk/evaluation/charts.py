"""An evaluation's plots as plain numbers, for the window and the PDF to draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.accuracy import DEEPEST_RANK, Evaluation, voted_right
from fingerdesk.language import tr
from fingerdesk.model.prints import Array

FLOOR = 1e-3  # per cent; a rate of zero is drawn here
RANKS = np.arange(1, DEEPEST_RANK + 1)
BINS = 50

Ticks = dict[float, str]  # an axis runs from its first to its last
RATE_TICKS: Ticks = {-3: "0", **{power: f"{10.0**power:g}" for power in range(-2, 3)}}


class Line(NamedTuple):
    name: str
    x: Array
    y: Array
    filled: bool = False


class Chart(NamedTuple):
    title: str
    across: str
    up: str
    x_ticks: Ticks
    y_ticks: Ticks
    lines: list[Line]
    logarithmic: bool = False  # the lines and ticks are then at log10 of their values


def round_ticks(low: float, high: float, most: int = 6) -> Ticks:
    """Round numbers that span the range."""
    rough = max(high - low, 1e-6) / most
    step = next(step for step in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if step >= rough)
    first = int(np.floor(low / step))
    return {n * step: f"{n * step:g}" for n in range(first, max(int(np.ceil(high / step)), first + 1) + 1)}


def method_charts(evaluations: Sequence[Evaluation]) -> list[Chart]:
    """A line a method: the DET curve, the rank curve, and accuracy against k."""

    def det(one: Evaluation) -> Line:
        across, up = np.log10(np.maximum(100 * np.array([one.curve.false_matches, one.curve.misses]), FLOOR))
        corners = np.unique(np.round([across, -up], 2), axis=1)
        return Line(one.title, corners[0], -corners[1])

    probed = [one for one in evaluations if one.rankings]
    found = [Line(one.title, RANKS, np.array([one.within_rank(rank) for rank in RANKS.tolist()])) for one in probed]
    voted = [
        Line(one.title, RANKS, np.array([voted_right(one.rankings, one.fingers, k) for k in RANKS.tolist()]))
        for one in probed
    ]
    axes = round_ticks(1, DEEPEST_RANK, DEEPEST_RANK), round_ticks(0, 100, 5)
    curves = list(map(det, evaluations))
    return [
        Chart(tr("DET curve"), tr("False matches, %"), tr("Missed, %"), RATE_TICKS, RATE_TICKS, curves, True),
        Chart(tr("Rank curve"), tr("Rank"), tr("Found, %"), *axes, found),
        Chart(tr("Accuracy against k"), "k", tr("Voted right, %"), *axes, voted),
    ]


def score_chart(evaluation: Evaluation) -> Chart:
    edges = np.histogram_bin_edges(np.concatenate([pairs.scores for pairs in evaluation.pairs]), BINS)
    lines = [
        Line(name, edges.repeat(2), np.pad(100 * np.histogram(scores, edges)[0].repeat(2) / len(scores), 1), True)
        for name, (_, _, scores) in zip((tr("Mates"), tr("Strangers")), evaluation.pairs, strict=True)
    ]
    axes = round_ticks(edges[0], edges[-1]), round_ticks(0, max(line.y.max() for line in lines), 4)
    return Chart(tr("Score histograms"), tr("Score by {0}").format(evaluation.title), tr("Pairs, %"), *axes, lines)
