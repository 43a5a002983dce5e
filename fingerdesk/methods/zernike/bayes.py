"""A tree-augmented Bayesian network over tiles' moments.

The person chooses one of their enrolled impressions, and that gives each moment a Gaussian mean. Each moment also has
one parent, the same moment of a tile nearer the centre, since neighbouring tiles err together. The arcs and the
variances are shared by all persons, who have too few impressions for their own. Tiles off the skin are left out.
"""

from dataclasses import dataclass

import numpy as np

from fingerdesk.methods.masked import evenly, masked_mean
from fingerdesk.model.prints import Array

FITTED_ON = 200  # impressions at most
USUAL_SHARE = 0.4  # of the variance between all prints that lies between one finger's, before any is seen
PRIOR_WEIGHT = 8  # in impressions
TILE_ODDS = -12.0, 6.0  # the most that one tile may say, in log odds: it may be smudged
DEPENDENCE = 0.8  # tiles say much the same, so n of them count as n to the power of 1 - this
DAMPING = 0.5  # of each arc's regression coefficient; a parent is itself measured with error


@dataclass(frozen=True)
class Network:
    parents: Array  # a tile for each tile; the root is its own
    arcs: Array  # (tiles, moments): the weight of the parent
    mean: Array  # (tiles, moments): of everyone, less the parent's part
    scale: Array  # 1 / the deviation, given the parent and a mate
    unexplained: Array  # the share of the variance that a mate leaves
    terms: Array  # (tiles, impressions, moments + 2): each impression's side of the log odds' quadratic

    @classmethod
    def fit(cls, features: Array, persons: Array, grid: int) -> "Network":
        """`features` has the shape (impressions, tiles, moments), with NaN for missing tiles."""
        rows = evenly(len(features), FITTED_ON)
        errors = _mates_differences(features, persons, rows)
        parents = _parents(grid)
        arcs = (
            DAMPING
            * masked_mean(errors * errors[:, parents], 0, PRIOR_WEIGHT)
            / (masked_mean(errors[:, parents] ** 2, 0, PRIOR_WEIGHT) + 1e-9)
        )
        arcs = np.clip(arcs, 0, 1) * (parents != np.arange(len(parents)))[:, None]
        some = features[rows].astype(np.float32)
        everyone = some - arcs * some[:, parents]
        mean = masked_mean(everyone, 0, 1)
        usual = masked_mean((everyone - mean).reshape(-1, mean.shape[1]) ** 2, 0.01, 1)
        between = masked_mean((everyone - mean) ** 2, usual, PRIOR_WEIGHT)
        within = masked_mean((errors - arcs * errors[:, parents]) ** 2, USUAL_SHARE * between, PRIOR_WEIGHT)
        kept = np.clip(1 - within / (2 * between), 0, 0.98)  # the correlation between mates
        scale = (between * (1 - kept**2)) ** -0.5
        terms = np.empty((len(parents), len(features), features.shape[2] + 2), np.float32)
        for tile, parent in enumerate(parents):  # a tile at a time stays in the processor's cache
            own, parents_own = (features[:, one].astype(np.float32) for one in (tile, parent))
            expected = (own - arcs[tile] * parents_own - mean[tile]) * (kept[tile] * scale[tile])
            missing = np.isnan(expected[:, 0])
            expected[missing] = 0
            terms[tile] = np.column_stack([expected, np.einsum("in,in->i", expected, expected), ~missing])
        return cls(parents, arcs.astype(np.float32), mean, scale, 1 - kept**2, terms)

    def log_odds(self, posed: Array) -> Array:
        """For each enrolled impression, how much likelier the probe is from it than from anyone, in its best pose."""
        found = (posed - self.arcs * posed[:, self.parents] - self.mean) * self.scale
        own_part = (found**2 * (self.unexplained - 1) - np.log(self.unexplained)).sum(axis=2, keepdims=True) / 2
        factors = np.nan_to_num(np.concatenate([found, 0 * own_part - 0.5, own_part], axis=2))
        odds = np.zeros((self.terms.shape[1], len(posed)), np.float32)
        for tile, terms in enumerate(self.terms):
            odds += np.clip(terms @ factors[:, tile].T, *TILE_ODDS)
        shared = self.terms[..., -1].T @ ~np.isnan(found[..., 0]).T
        return np.asarray((odds / (shared + 1) ** DEPENDENCE).max(axis=1))


def _parents(grid: int) -> Array:
    """Each tile's neighbour one step nearer the centre, along the axis on which it is farther out."""
    rows, columns = np.indices((grid, grid)).reshape(2, -1) - grid // 2
    vertical = np.abs(rows) >= np.abs(columns)
    return np.asarray(np.arange(grid * grid) - np.where(vertical, grid * np.sign(rows), np.sign(columns)))


def _mates_differences(features: Array, persons: Array, rows: Array) -> Array:
    """Each row minus the nearest other impression of its person, which is taken to be of the same finger."""
    differences = []
    for row in rows:
        others = (
            features[np.setdiff1d(np.flatnonzero(persons == persons[row])[:30], row)].astype(np.float32) - features[row]
        )
        if len(others):
            differences.append(others[masked_mean((others**2).sum(axis=2).T, 10, 1).argmin()])
    return np.array(differences, np.float32).reshape(-1, *features.shape[1:])
