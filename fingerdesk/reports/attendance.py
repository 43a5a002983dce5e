"""An event's report, as a workbook, a CSV file, a PDF or on paper."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from fingerdesk.desk.events.report import Report
from fingerdesk.files.spreadsheets import write_table, write_workbook
from fingerdesk.language import isolated, tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.runtime import Progress, no_progress

if TYPE_CHECKING:
    from fingerdesk.reports.document import Document

ENDINGS = ".xlsx", ".csv", ".pdf"


def check_name(path: Path) -> None:
    if path.suffix.lower() not in ENDINGS:
        raise FingerdeskError(
            "unknown-format", tr("The file's name must end in one of {0}.").format(", ".join(ENDINGS))
        )


def write_report(path: Path, report: Report, table: str | None = None, progress: Progress = no_progress) -> None:
    """With a `table`, only that one. A CSV file holds only one: by default, the people."""
    check_name(path)
    tables = report.chosen(table)
    if path.suffix.lower() == ".csv":
        write_table(path, chain([tables[0].headings], tables[0].rows))
    elif path.suffix.lower() == ".xlsx":
        sheets = {one.title: chain([one.headings], one.rows) for one in tables}
        write_workbook(path, {**sheets, tr("Summary"): [[report.title], *report.summary]})
    else:
        from fingerdesk.reports.document import pdf  # Qt is slow to import

        with pdf(path, report.title, wide=True) as document:
            lay_out(document, report, table, progress)


def lay_out(document: "Document", report: Report, table: str | None, progress: Progress) -> None:
    """The short tables come first."""
    document.paragraph("\n".join(f"{name}: {isolated(str(value))}" for name, value in report.summary))
    tables = sorted((one for one in report.chosen(table) if one.rows), key=lambda one: len(one.rows))
    for done, one in enumerate(tables):
        progress(done, len(tables))
        document.heading(one.title)
        document.fitted_table(one.headings, [list(map(str, row)) for row in one.rows])
