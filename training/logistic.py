"""Logistic regression, by Newton's method."""

import numpy as np

from fingerdesk.model.prints import Array

RIDGE = 0.5  # the penalty on standardized weights


def fit_logistic(features: Array, outcomes: Array) -> Array:
    """A weight for each feature, then the constant."""
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-9
    x = np.column_stack([(features - mean) / deviation, np.ones(len(outcomes))])
    penalty, weights = RIDGE * np.append(np.ones(len(mean)), 0), np.zeros(x.shape[1])
    for _ in range(20):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        weights += np.linalg.solve(
            x.T * chance * (1 - chance) @ x + np.diag(penalty), x.T @ (outcomes - chance) - penalty * weights
        )
    return np.append(weights[:-1] / deviation, weights[-1] - weights[:-1] @ (mean / deviation))
