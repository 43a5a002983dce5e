"""Evaluations as one long table."""

from collections.abc import Iterator, Sequence

from fingerdesk.evaluation.accuracy import DEEPEST_RANK, Evaluation, voted_right

FALSE_MATCH_RATES = 0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30  # per cent


def report_rows(evaluations: Sequence[Evaluation]) -> Iterator[Sequence[object]]:
    """The headline figures and the points of each curve."""
    yield "method", "measure", "at", "per cent"
    for evaluation in evaluations:
        name = evaluation.method
        yield from ((name, figure, "", value) for figure, value in evaluation.figures.items())
        yield from (
            (name, "missed at false matches", rate, 100 * evaluation.curve.misses_at(rate / 100))
            for rate in FALSE_MATCH_RATES
        )
        for depth in range(1, DEEPEST_RANK + 1) if evaluation.rankings else ():
            yield name, "found within rank", depth, evaluation.within_rank(depth)
            yield name, "voted right at k", depth, voted_right(evaluation.rankings, evaluation.fingers, depth)
