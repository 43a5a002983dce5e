"""Evaluations as one file."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from fingerdesk.evaluation.accuracy import Evaluation, MistakeKind
from fingerdesk.evaluation.charts import method_charts, score_chart
from fingerdesk.evaluation.report import (
    FIGURE_NAMES,
    MISTAKE_NAMES,
    figure_in_words,
    images_used,
    report_rows,
    suspicion,
    with_and_without,
)
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

LISTED_MISTAKES = 5  # of each kind


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".pdf", ".csv", ".xlsx"):
        raise FingerdeskError("unknown-format", tr("The file's name must end in .pdf, .csv or .xlsx."))


def write_report(path: Path, evaluations: Sequence[Evaluation]) -> None:
    """Of methods measured on one folder; as PDF or as a table, by the path's ending."""
    check_report_name(path)
    if path.suffix.lower() == ".pdf":
        _write_pdf(path, evaluations)
    else:
        write_table(path, report_rows(evaluations), evaluations[0].paths)


def _write_pdf(path: Path, evaluations: Sequence[Evaluation]) -> None:
    from fingerdesk.reports.document import pdf  # a table needs no Qt

    first = evaluations[0]
    with pdf(path, tr("Evaluation of “{0}”").format(first.folder.resolve().name), first.paths) as document:
        words = tr(
            "{0}. {1} images of {2} fingers. Error rates are over every pair. For the other figures the first {3} of "
            "each finger are enrolled, and {4} neighbours vote. In brackets are 95% intervals, by resampling fingers."
        )
        document.paragraph(
            words.format(date.today(), len(first.paths), len(set(first.fingers)), first.enrolled, first.k)
        )
        document.table(
            [tr("Method"), tr("Images"), tr("Unusable"), *map(tr, FIGURE_NAMES.values())],
            [3.4, 4, 2.3, 4.8, 4.8, 4.8, 4.6],
            (
                [one.method, images_used(one), str(len(one.unusable)), *(figure_in_words(one, f) for f in FIGURE_NAMES)]
                for one in with_and_without(evaluations)
            ),
        )
        for one in (one for one in evaluations if one.settings):
            document.paragraph(f"{one.method}: {one.settings}", 7)
        document.heading(tr("Curves, with every image"))
        document.charts([*method_charts(evaluations), *map(score_chart, evaluations)])
        if first.suspects:
            document.heading(tr("Suspects"))
            document.paragraph(tr("By the default matcher, these images do not show the finger that they name."))
            rows = ([first.name(suspect.place), suspicion(first, suspect)] for suspect in first.suspects)
            document.table([tr("Image"), tr("Why")], [1, 2], rows)
        if unusable := {place: why for one in evaluations for place, why in one.unusable.items()}:
            document.heading(tr("Unusable images"))
            for place, why in unusable.items():
                document.paragraph(f"{first.name(place)}: {why}", 7)
        for one in (one.without_suspects or one for one in evaluations):
            if mistakes := [each for each in one.mistakes(LISTED_MISTAKES) if each.kind is not MistakeKind.UNUSABLE]:
                document.heading(tr("The worst errors of {0}").format(one.title))
                document.table(
                    [tr("Error"), tr("First print"), tr("Second print"), tr("Score")],
                    [3, 4, 4, 1],
                    (
                        [tr(MISTAKE_NAMES[kind]), one.name(a), one.name(b), f"{score:.1f}"]
                        for kind, a, b, score in mistakes
                    ),
                )
