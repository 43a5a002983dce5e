"""Evaluations in words, and as one long table."""

from collections.abc import Iterator, Sequence

from fingerdesk.evaluation.accuracy import DEEPEST_RANK, Evaluation, MistakeKind, voted_right
from fingerdesk.evaluation.suspects import Suspect
from fingerdesk.language import tr, translatable

FALSE_MATCH_RATES = 0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30  # per cent
FIGURE_NAMES = {
    "eer": translatable("Equal error rate"),
    "fmr1000": translatable("Missed at 0.1%"),
    "rank1": translatable("Nearest right"),
    "vote": translatable("Voted right"),
}
NO_PROBES = translatable("Every impression is enrolled, so none is left to search with. Enroll fewer.")
MISTAKE_NAMES = {
    MistakeKind.UNUSABLE: translatable("Unusable image"),
    MistakeKind.SUSPECT: translatable("Seems mislabelled"),
    MistakeKind.WRONG_NEAREST: translatable("Wrong finger nearest"),
    MistakeKind.LOW_MATES: translatable("Mates score low"),
    MistakeKind.HIGH_STRANGERS: translatable("Strangers score high"),
}


def with_and_without(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """Each, followed by itself without its suspects."""
    return [each for one in evaluations for each in (one, one.without_suspects) if each]


def images_used(evaluation: Evaluation) -> str:
    words = tr("{0}, no suspects") if evaluation.cleaned else "{0}"
    return words.format(len(evaluation.paths))


def figure_in_words(evaluation: Evaluation, name: str) -> str:
    value, interval = evaluation.figures[name], evaluation.intervals[name]
    if value is None or interval is None:
        return ""
    return tr("{0:.2f}% ({1:g} to {2:g})").format(value, *(round(end, 1) for end in interval))


def suspicion(evaluation: Evaluation, suspect: Suspect) -> str:
    if evaluation.fingers[suspect.place] == evaluation.fingers[suspect.nearest]:
        return tr("matches none of its finger's other images")
    return tr("matches {0}, with a score of {1:.0f}").format(evaluation.name(suspect.nearest), suspect.score)


def report_rows(evaluations: Sequence[Evaluation]) -> Iterator[Sequence[object]]:
    """The headline figures, each curve's points, and the images at fault. It is for programs, so is not translated."""
    yield "method", "measure", "at", "per cent", "low", "high"
    for one in evaluations:
        name = one.title
        for each in with_and_without([one]):
            for figure, value in each.figures.items():
                yield name, figure, "without suspects" * each.cleaned, value, *(each.intervals[figure] or ("", ""))
        for rate in FALSE_MATCH_RATES:
            yield name, "missed at false matches", rate, 100 * one.curve.misses_at(rate / 100), "", ""
        for depth in range(1, DEEPEST_RANK + 1) if one.rankings else ():
            yield name, "found within rank", depth, one.within_rank(depth), "", ""
            yield name, "voted right at k", depth, voted_right(one.rankings, one.fingers, depth), "", ""
        yield from ((name, "suspect", one.name(suspect.place), "", "", "") for suspect in one.suspects)
        yield from ((name, "unusable", one.name(place), "", "", "") for place in one.unusable)
