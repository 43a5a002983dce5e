"""Each paper's table of results, measured afresh. Every figure is the per cent of probes voted right."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import exp, lgamma, pi, sqrt
from pathlib import Path

import numpy as np

from fingerdesk.evaluation.accuracy import analysis_of, first_of_each, labelled_fingers, probe, voted_right
from fingerdesk.evaluation.handwriting import handwriting_template
from fingerdesk.files.contents import AS_FOUND, ReadOptions
from fingerdesk.language import tr
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.method import Method
from fingerdesk.methods.moments import USUAL_SIDES, Moments
from fingerdesk.methods.moments.tiled import TiledMoments
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.methods.roughsets.reducers import REDUCERS
from fingerdesk.methods.zernike import Zernike
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel

Row = dict[str, str | int | float]
Extract = Callable[[Method], Sequence[Template | None]]

SPLITS = 70, 60, 50  # per cent enrolled
SHUFFLES = 5


def paper_table(
    paper: str, folder: Path, read_options: ReadOptions = AS_FOUND, handwriting: bool = False
) -> Iterator[Row]:
    paths, fingers = labelled_fingers(folder)
    if handwriting:
        return _roughsets(lambda _: list(map(handwriting_template, paths)), fingers)
    analyses = list(in_parallel(partial(analysis_of, read_options=read_options), paths))

    def extract(method: Method) -> list[Template | None]:
        return list(in_parallel(lambda analysis: method.extract(analysis) if analysis else None, analyses))

    return {"moments": _moments, "zernike": _zernike, "roughsets": _roughsets}[paper](extract, fingers)


def _first(fingers: Array, count: int) -> Array:
    if (enrolled := first_of_each(fingers, count)).all():
        raise FingerdeskError(
            "too-few-prints", tr("This table needs more than {0} impressions of a finger.").format(count)
        )
    return enrolled


def _moments(extract: Extract, fingers: Array) -> Iterator[Row]:
    def votes(method: Method) -> Row:
        rankings = probe(method, extract(method), fingers, _first(fingers, 3), 7)
        return {f"k={k}": voted_right(rankings, fingers, k) for k in (3, 5, 7)}

    for picture, size, count, within_class in product(USUAL_SIDES, (64, 128, 192), (7, 12), (True, False)):
        setting: Row = {"picture": picture, "roi": size, "invariants": count}
        searched = "its class" if within_class else "all"
        yield {**setting, "searched": searched, **votes(Moments(size, count, within_class, picture))}
    yield {"picture": "flow", "roi": "tiled", "invariants": 12, "searched": "all", **votes(TiledMoments())}


def _zernike(extract: Extract, fingers: Array) -> Iterator[Row]:
    def accuracy(method: Method) -> float:
        return voted_right(probe(method, extract(method), fingers, _first(fingers, 4), 1), fingers, 1)

    for grid, literal in product(range(1, 13), (True, False)):
        by_order = {
            f"order {order}": accuracy(Zernike(grid, order, literal)) for order in range(1, 6 if grid == 1 else 4)
        }
        yield {"sub-images": f"{grid} x {grid}", "features": "literal" if literal else "ours", **by_order}


def _roughsets(extract: Extract, fingers: Array) -> Iterator[Row]:
    def accuracy(method: Method, split: int) -> float:
        rankings = (probe(method, templates, fingers, _shuffled(fingers, split, seed), 1) for seed in range(SHUFFLES))
        return float(np.mean([voted_right(ranked, fingers, 1) for ranked in rankings]))

    templates, pairs = extract(RoughSets()), []
    for reducer, split in product(REDUCERS, SPLITS):
        before, after = (accuracy(RoughSets(reducer, discretized), split) for discretized in (False, True))
        pairs.append((before, after))
        yield {"reducer": reducer, "split": f"{split}/{100 - split}", "before": before, "after": after}
    befores, afters = np.transpose(pairs)
    t, p = paired_t_test(afters - befores)
    yield {"mean before": float(befores.mean()), "mean after": float(afters.mean()), "t": t, "p": p}


def _shuffled(fingers: Array, per_cent: int, seed: int) -> Array:
    """True for that share of each finger's images, leaving at least one to probe with."""
    rng, enrolled = np.random.default_rng(seed), np.zeros(len(fingers), bool)
    for finger in np.unique(fingers):
        own = rng.permutation(np.flatnonzero(fingers == finger))
        enrolled[own[: max(min(round(len(own) * per_cent / 100), len(own) - 1), 1)]] = True
    return enrolled


def paired_t_test(differences: Array) -> tuple[float, float]:
    """Student's t and its two-sided p. With t = sqrt(n) tan(a), the density is a power of cos(a)."""
    freedom = len(differences) - 1
    t = float(differences.mean() / (differences.std(ddof=1) + 1e-12) * sqrt(len(differences)))
    angles = np.linspace(np.arctan(abs(t) / sqrt(freedom)), pi / 2, 2001)
    tail = np.trapezoid(np.cos(angles) ** (freedom - 1), angles)
    return t, float(2 * tail * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(pi))
