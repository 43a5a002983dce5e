"""The inspector's own window, which has no registry; and what the Compare tab adds where there is one."""

import gc
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerdesk import Sample
from fingerdesk.evaluation.comparison import points_of
from fingerdesk.gui.inspector_window import InspectorWindow
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.methods import METHODS
from fingerdesk.reports.marks import to_qt
from tests.gui.driver import Driver, plain
from tests.support import pixels, prints, save, save_folder

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def visitor(qtbot, tmp_path):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    apply_theme("light")
    gc.disable()  # as in the program, garbage is collected on the window's thread alone
    window = InspectorWindow(QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat))
    window.show()
    window.activateWindow()
    yield Driver(window, qtbot)
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()


@pytest.fixture
def comparing(visitor, tmp_path):
    visitor.drop(save(tmp_path / "a.png", 2), save(tmp_path / "b.png", 2, 1))
    return visitor


def choose(operator, widget, text):
    """From its menu."""
    (action,) = (action for action in widget.findChildren(QAction) if action.text() == text)
    assert action.isEnabled()
    action.trigger()
    operator.settle()


def drag(operator, view, start, end):
    start, end = (view.mapFromScene(to_qt(point)) for point in (start, end))
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), LEFT, pos=end)
    operator.settle()


def test_two_files_are_compared_in_every_way(comparing, tmp_path):
    assert comparing.headline == "The same finger"
    for page, view in ("Overlaid", "The two prints overlaid"), ("Paired", "The two prints side by side"):
        comparing.page(page)
        assert not comparing.named(view).sceneRect().isEmpty()
    comparing.page("Scores and moments")
    assert [name for name, score in comparing.texts("Every method's score") if float(score)] == list(METHODS)
    assert len(comparing.texts("The two sets of moments")) == 12
    comparing.drop(save(tmp_path / "c.png", 7))
    assert comparing.headline == "No match"
    (tmp_path / "empty.png").write_bytes(b"")
    comparing.drop(tmp_path / "empty.png")
    assert (comparing.headline, comparing.texts("Every method's score")) == ("Choose two prints", [])


def test_linked_views_show_the_same_skin(comparing):
    first, second = comparing.named("First print"), comparing.named("Second print")
    found = comparing.window.compare.comparison
    ours, theirs = (
        points_of(one.minutiae)[i] for one, i in zip((found.probe, found.enrolled), found.pairs[0], strict=True)
    )
    first.look_at(ours, 12)
    assert (second.magnification, second.middle) == (pytest.approx(12), pytest.approx(theirs, abs=10))
    comparing.click("Link the zoom")
    QTest.keyClick(first, "0")
    assert first.magnification < 2 < second.magnification


def test_minutiae_are_corrected_and_exported(comparing, tmp_path):
    tab, view = comparing.window.compare, comparing.named("First print")
    original, score = view.sample.minutiae, tab.comparison.score
    paired = points_of(original)[tab.comparison.pairs[0, 0]]
    comparing.click("Correct minutiae")

    drag(comparing, view, paired, paired + 25)
    assert np.abs(points_of(view.sample.minutiae) - (paired + 25)).min() < 2
    assert paired not in points_of(view.sample.minutiae)
    QTest.keyClick(view, Qt.Key.Key_Delete)
    comparing.settle()
    assert (len(view.sample.minutiae), tab.comparison.score < score) == (len(original) - 1, True)
    drag(comparing, view, 20 + 20j, 20 + 50j)
    QTest.keyClick(view, "t")
    comparing.settle()

    choose(comparing, tab.slots[0], ".iso 2011")
    comparing.choose_path(tmp_path / "a.iso")
    comparing.click("OK")
    exported = Sample.read(tmp_path / "a.iso").minutiae
    (added,) = exported[np.abs(points_of(exported) - view.sample.analysis.origin - (20 + 20j)) < 2]
    assert (len(exported), added["angle"], added["bifurcation"]) == (
        len(original),
        pytest.approx(np.pi / 2, abs=0.1),
        True,
    )

    for _ in range(4):
        comparing.click("Undo")
    assert tab.comparison.score == score


def test_a_print_on_its_own_is_corrected_and_the_correction_undone(visitor, tmp_path):
    visitor.page("Compare")
    visitor.drop(save(tmp_path / "a.png", 2))
    view = visitor.named("First print")
    original = view.sample
    visitor.click("Correct minutiae")
    drag(visitor, view, 20 + 20j, 20 + 50j)
    assert len(view.sample.minutiae) == len(original.minutiae) + 1
    visitor.click("Undo")
    assert view.sample is original


def test_the_score_stays_in_sight_when_the_two_prints_fill_the_window(comparing):
    choose(comparing, comparing.named("First print"), "Fill the window")
    score = comparing.named("Score")
    assert score.text() == f"Score {comparing.window.compare.comparison.score:.1f}"
    assert comparing.window.childAt(score.mapTo(comparing.window, score.rect().center())) is score


def test_raw_grey_is_plotted_with_nobody_enrolled(visitor, tmp_path):
    visitor.drop(save(tmp_path / "a.png", 2))
    visitor.select("Picture", "Raw grey")
    assert len(visitor.named("The twelve moments as bars").bars.opts["height"]) == 12


def test_a_stage_fills_the_window_and_reads_out_the_ridges(visitor, tmp_path):
    visitor.drop(save(tmp_path / "a.png", 2))
    visitor.page("Stages")
    visitor.select("Method", "moments")
    visitor.named("The method's stages").setCurrentRow(4)  # the ROI, 192 px across
    view, analysis = visitor.named("The chosen stage"), visitor.window.workspace.analysis
    usual = view.size()
    assert usual.width() > 500
    choose(visitor, view, "Fill the window")
    assert view.width() > visitor.window.width() - 30
    place = analysis.core.real // 4 * 4 + 22 + 1j * (analysis.core.imag // 4 * 4 - 10)
    view.look_at(in_roi := place - analysis.core + 95.5 + 95.5j, 40)
    QTest.mouseMove(view.viewport(), view.mapFromScene(to_qt(in_roi)) + QPoint(1, 1))
    cell, whole = (int(place.imag) // 4, int(place.real) // 4), analysis.origin + place
    x, y, period = whole.real, whole.imag, analysis.maps.period[cell]
    degrees = round(-np.angle(analysis.maps.orientation[cell], deg=True) / 2) % 180
    assert view.readout.text() == f"x {x:.0f}, y {y:.0f}, direction {degrees}°, period {period:.1f} px"
    visitor.press(Qt.Key.Key_Escape)
    assert view.size() == usual


def test_views_plots_and_tables_are_saved_but_never_over_an_input(visitor, tmp_path):
    visitor.drop(source := save(tmp_path / "a.png", 2))
    before = source.read_bytes()
    for name, item, file in (
        ("The print, with its core and ROI", "Save as PNG…", "view.png"),
        ("The standardized moments", "Save as PNG…", "plot.png"),
        ("The standardized moments", "Save as SVG…", "plot.svg"),
        ("The standardized moments", "Save as PNG…", "renamed.svg"),
        ("The twelve moments' values", "Export the table…", "table.csv"),
    ):
        choose(visitor, visitor.named(name), item)
        visitor.choose_path(tmp_path / file)
        visitor.click("OK")
    assert not any(QImage(str(tmp_path / file)).allGray() for file in ("view.png", "plot.png"))
    for file in "plot.svg", "renamed.svg":
        assert "φ12" in "".join(ElementTree.parse(tmp_path / file).getroot().itertext())
    first = float((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()[1].split(",")[1])
    assert first == visitor.window.workspace.moments.values(visitor.window.workspace.analysis)[0]

    choose(visitor, visitor.named("The print, with its core and ROI"), "Save as PNG…")
    visitor.dialog.setOption(visitor.dialog.Option.DontConfirmOverwrite)
    visitor.choose_path(source)
    assert ("is being read" in visitor.dialog.text(), source.read_bytes()) == (True, before)
    visitor.click("OK")


def test_a_table_of_the_registrys_is_not_copied_without_a_permit(visitor):
    table = Table("Names", {"Name": str}, [0])
    table.setParent(visitor.window)
    table.set_rows(["=Ana\tB"])
    QApplication.clipboard().clear()
    choose(visitor, table, "Copy the table")
    visitor.click("OK")
    assert QApplication.clipboard().text() == ""
    table.private = False
    choose(visitor, table, "Copy the table")
    assert QApplication.clipboard().text() == "Name\n'=Ana B"


def test_a_changed_setting_is_named_wherever_it_changes_a_figure(comparing, tmp_path):
    comparing.window.workspace.set_moments(picture="grey")
    comparing.page("Scores and moments")
    assert comparing.texts("Every method's score")[1][0] == "moments (picture=grey)"
    comparing.drop(save_folder(tmp_path / "set", range(2), 2))
    comparing.click("moments")
    comparing.click("Run")
    assert [row[0] for row in comparing.texts("Results")] == ["minutiae", "moments (picture=grey)"]


def test_an_unusable_image_is_listed_once_with_its_reason(visitor, tmp_path):
    folder = save_folder(tmp_path / "set", range(2), 2)
    Image.new("L", (300, 300), 255).save(folder / "100_3.png")
    visitor.drop(folder)
    visitor.click("Run")
    visitor.page("Errors")
    assert visitor.texts("Errors") == [["Unusable image", "100_3.png", "", ""]]
    visitor.named("Errors").selectRow(0)
    assert "blank" in visitor.named("The two prints side by side").hint


def test_a_raw_image_is_read_at_the_size_given(visitor, tmp_path):
    (tmp_path / "a.raw").write_bytes(pixels(2).tobytes())
    visitor.menu("Raw image size…")
    for name, side in zip(("Height", "Width"), pixels(2).shape, strict=True):
        visitor.named(name).setValue(side)
    visitor.click("Use")
    visitor.drop(tmp_path / "a.raw")
    assert np.array_equal(visitor.window.workspace.sample.taken.pixels, pixels(2))


def test_a_mistake_opens_in_compare(visitor, tmp_path):
    folder = save_folder(tmp_path / "set", range(2), 3)
    save(folder / "100_4.png", 1, 7)
    visitor.drop(folder)
    visitor.click("Run")
    visitor.page("Errors")
    visitor.named("Errors").selectRow(0)
    visitor.click("Open in Compare")
    assert visitor.headline == "The same finger"
    assert [slot.source.title[:4] for slot in visitor.window.compare.slots] == ["100_", "101_"]


def test_a_registrys_print_is_corrected_without_altering_it_and_goes_when_erased(desk, open_window, tmp_path):
    person = desk.enroll("002", "Bo", prints(2)).person
    operator = open_window()
    tab = operator.window.compare
    operator.page("Compare")
    tab.open_paths([save(tmp_path / "a.png", 2, 5)])
    choose(operator, tab.slots[1], "From the registry…")
    operator.type("Person", "002")
    operator.select("Impression", "Right index, print 2")
    operator.click("Open")
    assert (operator.headline, plain(tab.slots[1].source.title)) == (
        "The same finger",
        "Bo (002), right index, print 2",
    )

    view, count = operator.named("Second print"), len(tab.slots[1].sample.minutiae)
    operator.click("Correct minutiae")
    QTest.keyClick(view, "n")
    QTest.keyClick(view, Qt.Key.Key_Delete)
    operator.settle()
    assert (len(view.sample.minutiae), bool(view.private)) == (count - 1, True)
    assert (len(Sample.of(desk.stored(person.impressions[1])).minutiae), desk.visits("002")) == (count, [])
    desk.erase("002")
    operator.wait(lambda: view.sample is None)
