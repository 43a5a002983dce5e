"""Draws the manual's DET plot: the default matcher beside NBIS, over the pooled pairs of the eight FVC sets.

xvfb-run .venv/bin/python -m scripts.det_plot PRINTS_FOLDER docs/pictures/det.png
"""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pyqtgraph as pg

from fingerdesk.evaluation import nbis
from fingerdesk.evaluation.accuracy import evaluate, labelled_fingers
from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.gui.widgets.theme import ACCENT, GREY, ORANGE
from fingerdesk.methods import MATCHER
from fingerdesk.model.prints import Array

SOURCEAFIS = [0.1, 7.86], [16.4, 7.86]  # version 3.18.1's two figures, as means over the sets, in per cent
LOWEST = 0.01  # per cent


def nbis_pairs(folder: Path) -> tuple[Array, Array]:
    paths, fingers = labelled_fingers(folder)
    templates = [nbis.extract(path.read_bytes()) for path in paths]
    scores = np.array([a.compare(b) for a, b in combinations(templates, 2)])
    mated = np.array([a == b for a, b in combinations(fingers, 2)])
    return scores[mated], scores[~mated]


def our_pairs(folder: Path) -> tuple[Array, Array]:
    mated, impostors = evaluate(folder, MATCHER).pairs
    return mated.scores, impostors.scores


def pooled(pairs: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    curve = ErrorCurve.of(*map(np.concatenate, zip(*pairs, strict=True)))
    shown = 100 * np.minimum(curve.false_matches, curve.misses) >= LOWEST
    return 100 * curve.false_matches[shown], 100 * curve.misses[shown]


if __name__ == "__main__":
    sets = sorted(Path(sys.argv[1]).glob("fvc*"))
    pg.mkQApp()
    pg.setConfigOptions(background="w", foreground="k", antialias=True)
    plot = pg.PlotWidget(labels={"bottom": "false matches, %", "left": "mates missed, %"})
    plot.setLogMode(True, True)
    plot.showGrid(True, True, 0.15)
    plot.addLegend(offset=(10, 170), brush="w")
    for side in "bottom", "left":
        plot.getAxis(side).setTicks([[(power, f"{10**power:g}") for power in range(-2, 3)]])
    plot.plot(*pooled(list(map(nbis_pairs, sets))), name="NBIS", pen=pg.mkPen(GREY, width=2, dash=[4, 2]))
    plot.plot(*SOURCEAFIS, name="SourceAFIS (two points)", pen=None, symbol="d", symbolBrush=ORANGE, symbolSize=14)
    plot.plot(*pooled(list(map(our_pairs, sets))), name="fingerdesk", pen=pg.mkPen(ACCENT, width=3))
    plot.resize(680, 480)
    plot.show()
    pg.mkQApp().processEvents()
    plot.grab().save(sys.argv[2])
