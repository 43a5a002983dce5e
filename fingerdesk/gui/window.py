"""The main window: it lays the panels out and routes files to them."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QTabWidget

from fingerdesk.demo import enroll_demo_people
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.programs.reception import DeskRequest, EnrollRequest
from fingerdesk.desk.programs.serving import StartServer
from fingerdesk.desk.warm_up import warm_up
from fingerdesk.gui.admin.daily_backup import DailyBackup
from fingerdesk.gui.admin.lock import IdleLock
from fingerdesk.gui.compare.tab import CompareTab
from fingerdesk.gui.enroll.tab import EnrollTab
from fingerdesk.gui.evaluate.tab import EvaluateTab
from fingerdesk.gui.events.tab import EventsTab
from fingerdesk.gui.exchange.opening import FileOpener
from fingerdesk.gui.features.tab import FeaturesTab
from fingerdesk.gui.identify.desk_view import DeskView
from fingerdesk.gui.identify.tab import IdentifyTab
from fingerdesk.gui.menus import add_menus
from fingerdesk.gui.people.tab import PeopleTab
from fingerdesk.gui.programs.dialog import ProgramsDialog
from fingerdesk.gui.programs.request_bar import RequestBar
from fingerdesk.gui.programs.switch import ServerSwitch
from fingerdesk.gui.scanner.panel import ScannerPanel
from fingerdesk.gui.scanner.roi_panel import RoiPanel
from fingerdesk.gui.widgets.dialogs import confirm, show, show_error, tell
from fingerdesk.gui.widgets.jobs import JobBar, Lane
from fingerdesk.gui.widgets.parts import Notice, column, framed, label
from fingerdesk.gui.widgets.theme import icon
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.events import Event
from fingerdesk.model.records import Person


class Window(QMainWindow):
    def __init__(
        self, desk: Desk, settings: QSettings, demo: bool = False, start_server: StartServer | None = None
    ) -> None:
        super().__init__()
        self.setWindowTitle(tr("fingerdesk demo: nothing is kept") if demo else "fingerdesk")
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(desk, settings, self)

        self.scanner, self.roi = ScannerPanel(workspace, demo), RoiPanel(workspace)
        self.enroll, self.identify = EnrollTab(workspace), IdentifyTab(workspace)
        self.features, self.people = FeaturesTab(workspace), PeopleTab(workspace)
        self.events, self.compare = EventsTab(workspace), CompareTab(workspace)
        self.desk_view = DeskView(workspace, self.scanner.readers.touch_controls())
        self.tabs = QTabWidget()
        for tab, icon_name, title in [
            (self.enroll, "account-plus", tr("Enroll")),
            (self.identify, "account-search", tr("Identify")),
            (self.features, "chart-bar", tr("Features")),
            (self.people, "account-group", tr("People")),
            (self.events, "calendar-check", tr("Events")),
            (EvaluateTab(workspace), "chart-bell-curve-cumulative", tr("Evaluate")),
            (self.compare, "compare", tr("Compare")),
        ]:
            self.tabs.addTab(tab, icon(icon_name), title)
        self.tabs.setCurrentWidget(self.identify)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        self._splitter.addWidget(framed(column(self.scanner, (self.roi, 1))))
        self._splitter.addWidget(self.tabs)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([390, 900])
        self.daily_backup = DailyBackup(workspace, self)
        self.server = ServerSwitch(workspace, start_server, self)
        notices = (
            Notice(tr("Trouble with the registry"), "bad"),
            Notice(tr("Trouble with the backup"), "warning"),
            Notice(tr("Trouble with the server"), "warning"),
        )
        self.desk_view.hide()
        self.lock = IdleLock(
            workspace, framed(column(*notices, (self._splitter, 1), (self.desk_view, 1), margin=8)), demo
        )
        self.setCentralWidget(self.lock)
        self.server.request_changed.connect(lambda: self.enroll.follow(self.server.reception.request))  # before the bar
        self.request_bar = RequestBar(workspace, self.server, self.lock, self)
        self._add_status_bar()
        self.files = FileOpener(workspace, self, self._take_prints, self.scanner.take_sample)
        add_menus(
            self,
            workspace,
            self.tabs,
            self.files,
            self.scanner.readers.set_up,
            self.daily_backup.ask_for_folder,
            lambda: show(ProgramsDialog(workspace, self.server, self)),
            self.lock.lock,
            self.switch_view,
            self.ask_to_close,
        )
        self.resize(1300, 690)
        self.restoreGeometry(settings.value("geometry", b""))  # type: ignore[arg-type]
        self._splitter.restoreState(settings.value("splitter", b""))  # type: ignore[arg-type]

        workspace.jobs.failed.connect(lambda error: show_error(self, error))
        self.scanner.files_wanted.connect(self.files.ask_for_files)
        workspace.arrived.connect(self._show_arrival)
        workspace.comparison_wanted.connect(lambda: self.tabs.setCurrentWidget(self.compare))
        workspace.trouble_changed.connect(notices[0].say)
        self.daily_backup.trouble_changed.connect(notices[1].say)
        self.server.trouble_changed.connect(notices[2].say)
        self.lock.changed.connect(self._set_locked)
        self.request_bar.due.connect(self._turn_to_request)
        self.enroll.request_changed.connect(self._offer_to_answer)
        self.tabs.currentChanged.connect(self._offer_to_answer)
        self.people.enrollment_wanted.connect(self._enroll_again)
        self.events.admitting_wanted.connect(lambda: self.tabs.setCurrentWidget(self.identify))
        self.identify.announced.connect(self.desk_view.announce)
        self.scanner.seen.connect(self.desk_view.show_print)
        self.desk_view.outcome.admission.changed.connect(self.identify.overrule)
        self.desk_view.left.connect(self.switch_view)
        self.tabs.currentChanged.connect(lambda: None if self.desk_view.isHidden() else self.switch_view())
        workspace.reload_people()
        workspace.chores.run(tr("Getting ready"), lambda progress: warm_up(desk, progress))
        if not demo:
            workspace.chores.run("", lambda _: None, lambda _: self._begin_upkeep())
        if demo:
            workspace.chores.run(
                tr("Enrolling synthetic people"),
                lambda p: enroll_demo_people(desk, p),
                self._begin_demo,
            )

    def _begin_upkeep(self) -> None:
        self.server.resume()
        self.daily_backup.start()
        Lane(self.workspace.jobs).run(tr("Updating the templates"), self.workspace.desk.renew_templates)

    def _begin_demo(self, event: Event) -> None:
        self.workspace.choose_event(event)
        self.workspace.reload_people()

    def _add_status_bar(self) -> None:
        reader, self.registry_status = label(), label()
        self.job_bar = JobBar(self.workspace.jobs)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 8, 2)
        self.statusBar().addWidget(reader, 1)
        for part in self.job_bar, self.daily_backup, self.registry_status:
            self.statusBar().addPermanentWidget(part)
        self.scanner.readers.status_changed.connect(reader.setText)
        self.workspace.people_changed.connect(self._describe_registry)
        self.workspace.operator_changed.connect(self._describe_registry)

    def _describe_registry(self) -> None:
        desk = self.workspace.desk
        words = tr("   {0}   ·   People: {1:,}   ·   Operator: {2}")
        self.registry_status.setText(
            words.format(
                desk.title,
                len(self.workspace.directory.people),
                desk.operator.name,
            )
        )

    def _set_locked(self, locked: bool) -> None:
        """An enrollment in progress is kept, out of sight."""
        for action in self.menuBar().findChildren(QMenu):
            action.menuAction().setEnabled(not locked)
            action.setEnabled(not locked)
        self.setAcceptDrops(not locked)
        if locked:
            self.scanner.readers.stop()
            self.workspace.present(None)
        else:
            self.scanner.readers.start()

    def switch_view(self) -> None:
        """Between the full window and the plain view for a queue."""
        if plain := self.desk_view.isHidden():
            self.tabs.setCurrentWidget(self.identify)
            self.workspace.present(None)
        (self._splitter if plain else self.desk_view).hide()  # first: both at once would stretch the window
        (self.desk_view if plain else self._splitter).show()
        state = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(state | Qt.WindowState.WindowFullScreen if plain else state)

    def _enroll_again(self, person: Person) -> None:
        self.tabs.setCurrentWidget(self.enroll)
        self.enroll.continue_with(person)

    def _turn_to_request(self, request: DeskRequest | None, told_to: bool) -> None:
        """Unless the operator says so, it interrupts neither an enrollment nor a dialog."""
        if isinstance(request, EnrollRequest):
            if told_to or not (self.enroll.is_begun or QApplication.activeModalWidget()):
                self.tabs.setCurrentWidget(self.enroll)
                self.enroll.answer(request)
        elif request:
            enrolling = self.tabs.currentWidget() is self.enroll and self.enroll.is_begun
            if told_to or not (enrolling or QApplication.activeModalWidget()):
                self.tabs.setCurrentWidget(self.identify)
            self.workspace.present(None)  # a print from before the request may be somebody else's
            self.workspace.rearm_wanted.emit()
        self._offer_to_answer()

    def _offer_to_answer(self) -> None:
        request, shown = self.workspace.request, self.tabs.currentWidget()
        if isinstance(request, EnrollRequest):
            self.request_bar.offer_to_answer(shown is not self.enroll or self.enroll.request is not request)
        else:
            self.request_bar.offer_to_answer(shown is not self.identify)

    def _show_arrival(self) -> None:
        if QApplication.activeModalWidget():  # nobody is admitted behind a dialog
            return
        if self.desk_view.isVisible():
            self.identify.identify()
        elif self.tabs.currentWidget() not in (self.enroll, self.features, self.compare):
            self.tabs.setCurrentWidget(self.identify)
            self.identify.take_touch()

    def _take_prints(self, paths: list[Path], sample: Sample | None) -> None:
        if self.tabs.currentWidget() is self.compare:
            self.compare.open_paths(paths)
        elif len(paths) > 1 and self.tabs.currentWidget() is not self.enroll:
            tell(
                self,
                tr("Open prints"),
                tr("Open one print at a time here. To enroll several of one finger, go to the Enroll tab first."),
            )
        elif sample:
            self.scanner.take_sample(sample)
        else:
            self.scanner.open_files(paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.enroll.session.draft.fingers and event.spontaneous():
            event.ignore()
            self.ask_to_close()
            return
        if not self.desk_view.isHidden():
            self.switch_view()
        self.workspace.settings.setValue("geometry", self.saveGeometry())
        self.workspace.settings.setValue("splitter", self._splitter.saveState())
        self.scanner.readers.stop()
        self.lock.close_down()
        self.daily_backup.stop()
        self.workspace.close()
        self.server.close_down()

    def ask_to_close(self) -> None:
        if self.enroll.session.draft.fingers:
            confirm(
                self,
                tr("Not saved"),
                tr("The prints on the Enroll tab are not saved."),
                tr("Quit without saving"),
                self.close,
            )
        else:
            self.close()
