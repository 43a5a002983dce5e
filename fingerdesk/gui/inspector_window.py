"""The window without a registry: the viewer, Features, Compare and Evaluate."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget

from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.compare.tab import CompareTab, dropped_paths
from fingerdesk.gui.evaluate.tab import EvaluateTab
from fingerdesk.gui.features.tab import FeaturesTab
from fingerdesk.gui.scanner.roi_panel import RoiPanel
from fingerdesk.gui.shared_menus import add_read_options, add_view_and_help
from fingerdesk.gui.widgets.dialogs import choose_files, show_error
from fingerdesk.gui.widgets.jobs import JobBar, Lane
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.widgets.parts import button, column, framed, label
from fingerdesk.gui.widgets.theme import icon
from fingerdesk.language import isolated, tr
from fingerdesk.methods.sample import Sample


class InspectorWindow(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.setWindowTitle(tr("fingerdesk inspector"))
        self.setAcceptDrops(True)
        self.workspace = bench = Bench(settings, self)
        self._reading = Lane(bench.jobs)
        self.features, self.compare, self.evaluate = FeaturesTab(bench), CompareTab(bench), EvaluateTab(bench)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.features, icon("chart-bar"), tr("Features"))
        self.tabs.addTab(self.compare, icon("compare"), tr("Compare"))
        self.tabs.addTab(self.evaluate, icon("chart-bell-curve-cumulative"), tr("Evaluate"))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(framed(column(button(tr("Open image…"), self._ask, "folder-open"), (RoiPanel(bench), 1))))
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([390, 900])
        self.setCentralWidget(framed(column(splitter, margin=8)))
        self._status = label()
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 8, 2)
        self.statusBar().addWidget(self._status, 1)
        for part in JobBar(bench.jobs), label(tr("No registry is open, and nothing is kept.")):
            self.statusBar().addPermanentWidget(part)
        self._add_menus()
        self.resize(1300, 690)
        self.restoreGeometry(settings.value("inspector_geometry", b""))  # type: ignore[arg-type]
        bench.jobs.failed.connect(lambda error: show_error(self, error))
        bench.comparison_wanted.connect(lambda: self.tabs.setCurrentWidget(self.compare))

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu(tr("&File"))
        menu_item(file, tr("&Open image…"), self._ask, "Ctrl+O")
        add_read_options(file, self.workspace, self)
        file.addSeparator()
        menu_item(file, tr("&Close"), self.close, "Ctrl+W")
        add_view_and_help(self, self.tabs, self.workspace.settings)

    def _ask(self) -> None:
        choose_files(self, tr("Open prints"), "", self.open_paths)

    def open_paths(self, paths: list[Path]) -> None:
        """A folder is for evaluating, two prints for comparing, and one for inspecting."""
        if paths[0].is_dir():
            self.tabs.setCurrentWidget(self.evaluate)
            self.evaluate.folder.setText(str(paths[0]))
        elif len(paths) > 1 or self.tabs.currentWidget() is self.compare:
            self.tabs.setCurrentWidget(self.compare)
            self.compare.open_paths(paths)
        else:
            source = Source.of_file(paths[0], self.workspace.read_options)
            self._reading.forget()
            self._reading.run(tr("Reading the print"), lambda _: source.read(), self._present)

    def _present(self, sample: Sample) -> None:
        self.tabs.setCurrentWidget(self.features)
        self._status.setText(isolated(Path(sample.source).name))
        self.workspace.present(sample)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths(dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.settings.setValue("inspector_geometry", self.saveGeometry())
        self.workspace.close()
