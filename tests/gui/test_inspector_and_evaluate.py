import csv
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from fingerdesk.methods import METHODS
from fingerdesk.methods.moments import Moments
from fingerdesk.model.prints import Finger
from tests.support import prints, sample, save, save_folder


@pytest.fixture
def inspecting(desk, open_window, tmp_path):
    for finger in 1, 2, 3:
        desk.enroll(f"={finger}", "", prints(finger))
    operator = open_window()
    operator.menu("Features")
    operator.drop(save(tmp_path / "probe.png", 2, 0))
    return operator


def test_every_method_votes_beside_the_matcher(inspecting):
    inspecting.menu("Identify")
    inspecting.click("Identify")
    for name in list(METHODS)[1:]:
        inspecting.select("Second method", name)
        assert inspecting.texts("Nearest by the second method")[0][0] == inspecting.headline == "=2"


def test_the_stages_and_the_rules_that_fired(inspecting):
    inspecting.page("Stages")
    inspecting.select("Method", "zernike")
    pictures = inspecting.named("The method's stages")
    assert [pictures.item(row).text() for row in (0, 4)] == ["Binarized", "Rebuilt from the moments"]
    inspecting.select("Method", "roughsets")
    assert "rules that fired: =2\n    If zone" in inspecting.named("Notes on the stages").toPlainText()


def test_the_moment_space_marks_the_probe_and_its_neighbours(inspecting):
    inspecting.page("Moment space")
    page = inspecting.window.features.pages.currentWidget().page
    before = page.probe.getData()
    assert (len(page.others.data), len(page.neighbours.data)) == (9, 3)
    assert page.neighbours.getData()[0][0] == pytest.approx(before[0][0])
    inspecting.select("Invariants", "Hu's seven")
    assert page.probe.getData() != before


def hover(plot, x, y):
    for _ in range(3):  # a plot takes its range when it is painted, and its axes then take their width
        plot.grab()
        QApplication.processEvents()
    point = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))
    window = plot.window()
    for near in point - QPoint(1, 0), point:
        QTest.mouseMove(window.windowHandle(), plot.viewport().mapTo(window, near))
    return point


def test_a_point_in_moment_space_is_named_and_opens_its_print(inspecting, qtbot):
    inspecting.page("Moment space")
    page = inspecting.window.features.pages.currentWidget().page
    point = hover(page.plot, *(axis[0] for axis in page.neighbours.getData()))
    assert "=2, right index, print 1" in QToolTip.text()
    with qtbot.waitSignal(inspecting.window.workspace.comparison_wanted) as wanted:
        QTest.mouseClick(page.plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert wanted.args[1].read().digest == sample(2, 0).digest
    assert inspecting.window.compare.isVisible()


def test_the_moments_are_explained_and_stay_still_as_the_print_moves(inspecting):
    inspecting.drop(save(Path(inspecting.window.workspace.sample.source).with_name("other.png"), 2, 5))
    inspecting.type("Compare with", "=2")
    inspecting.named("Compare with").completer().popup().hide()
    standard = inspecting.named("The standardized moments")
    shares = inspecting.named("Each moment's share of the distance")
    assert len(standard.dots.data) == 3 * 12
    assert [sum(bars.opts["height"]) for bars in shares.series] == pytest.approx([100] * 3)
    before = standard.own.getData()[1]
    hover(standard, 2, 0)
    assert f"φ3\nThis print: {before[2]:+.2f}" in QToolTip.text()

    inspecting.named("Turn and shift").setValue(40)
    inspecting.settle()
    assert standard.before.getData()[1] == pytest.approx(before)
    assert 0 < np.abs(standard.own.getData()[1] - before).mean() < 0.2


def test_the_band_is_of_the_persons_nearest_finger(desk, open_window, tmp_path):
    desk.enroll("002", "Bo", prints(1) + prints(2, (0, 1), Finger.LEFT_INDEX))
    operator = open_window()
    operator.menu("Features")
    for finger, impressions in (1, 3), (2, 2):
        operator.drop(save(tmp_path / f"{finger}.png", finger, 5))
        operator.type("Compare with", "002")
        operator.named("Compare with").completer().popup().hide()
        assert len(operator.named("The standardized moments").dots.data) == impressions * 12


def test_the_viewer_draws_the_region_that_each_picture_uses(inspecting):
    def region():
        path = inspecting.named("The print, with its core and ROI").layers["roi"].path()
        return path.boundingRect().width(), path.contains(0.49 * path.boundingRect().size().width() * QPointF(1, 1))

    assert region() == (192, False)
    inspecting.select("Picture", "Raw grey")
    assert (region(), inspecting.named("ROI size w").value()) == ((128, True), 128)
    grey = Moments(picture="grey").values(inspecting.window.workspace.analysis)
    assert inspecting.texts("The twelve moments' values")[0][1] == f"{grey[0]:.4e}"


def test_locking_takes_back_a_view_that_fills_the_window(inspecting):
    view = inspecting.named("What the moments are taken of")
    view.actions()[0].trigger()
    inspecting.settle()
    assert view.width() > 1000
    inspecting.menu("Lock")
    assert not view.isVisible()


def test_table_1_is_exported_as_printed(inspecting, tmp_path):
    inspecting.click("As the paper prints them")
    assert inspecting.texts("The twelve moments' values")[7][0] == "Q8"
    inspecting.type("Compare with", "=2")
    inspecting.named("Compare with").completer().popup().hide()
    assert all(median for *_, median in inspecting.texts("The twelve moments' values"))
    inspecting.click("Export everyone's…")
    inspecting.choose_path(tmp_path / "table.csv")
    rows = list(csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0][:4], rows[4][:3]) == (
        10,
        ["Person ID", "Class", "Image No.", "Q1"],
        ["'=2", "left-loop", "1"],
    )


def test_evaluate_shows_curves_and_errors_and_exports(operator, tmp_path):
    folder = save_folder(tmp_path / "set", range(3), 3)
    save(folder / "100_4.png", 1, 7)  # filed under the wrong finger
    operator.menu("Evaluate")
    operator.type("Folder", str(folder))
    operator.click("zernike")
    operator.click("Run")
    assert [(row[0], row[1], row[4][:5]) for row in operator.texts("Results")] == [
        ("minutiae", "10", "0.00%"),
        ("minutiae", "9, no suspects", ""),
        ("zernike", "10", "0.00%"),
        ("zernike", "9, no suspects", ""),
    ]
    assert [len(operator.named(plot).listDataItems()) for plot in ("DET curve", "Accuracy against k")] == [2, 2]

    operator.page("Errors")
    assert [row[:2] for row in operator.texts("Errors")[:2]] == [
        ["Seems mislabelled", "100_4.png"],
        ["Wrong finger nearest", "100_4.png"],
    ]
    operator.named("Errors").selectRow(0)
    operator.settle()
    assert operator.named("The two prints side by side").sceneRect().width() > 600

    for kind in "csv", "png", "pdf":
        operator.click(f"Export {kind.upper()}…")
        operator.choose_path(tmp_path / f"out.{kind}")
        operator.click("OK")
    assert "zernike,vote,,0.0" in (tmp_path / "out.csv").read_text()
    assert QImage(str(tmp_path / "out.png")).width() > 600
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_dragging_the_core_and_resizing_the_roi_update_the_moments(desk, open_window, tmp_path):
    desk.enroll("002", "Bo", prints(2))
    operator = open_window()

    def shown():
        operator.settle()
        operator.click("Copy values")
        return [float(line.split("\t")[1]) for line in QApplication.clipboard().text().splitlines()[1:]]

    operator.menu("Features")
    operator.drop(save(tmp_path / "p.png", 2, 4))
    analysis, view = operator.window.workspace.sample.analysis, operator.named("The print, with its core and ROI")
    assert shown() == Moments().values(analysis).tolist()

    start = view.mapFromScene(QPointF(analysis.core.real, analysis.core.imag))
    end = view.mapToScene(start + QPoint(30, 10))
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.viewport(), start + QPoint(30, 10))
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, 10))
    assert shown() == Moments().values(analysis.with_core(complex(end.x(), end.y()))).tolist()

    operator.click("Reset core")
    operator.type("ROI size w", "64")
    operator.press(Qt.Key.Key_Return)
    assert shown() == Moments(64).values(analysis).tolist()

    operator.type("Compare with", "002")
    assert all(median for *_, median in operator.texts("The twelve moments' values"))


def test_overlays_switch_and_the_view_zooms(operator, tmp_path):
    operator.drop(save(tmp_path / "p.png", 2))
    view = operator.named("The print, with its core and ROI")
    pictures = [view.grab().toImage()]
    for overlay in "Minutiae", "Ridge flow", "Mask", "Cores, deltas", "ROI":
        operator.click(overlay)
        assert view.grab().toImage() not in pictures
        pictures.append(view.grab().toImage())
    fitted = view.transform().m11()
    QTest.keyClick(view, "+")
    assert view.transform().m11() == pytest.approx(1.25 * fitted)
