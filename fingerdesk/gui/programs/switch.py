"""The window's own server. It is off until an administrator switches it on, and is then on at each start."""

import json
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from fingerdesk.desk.programs.reception import Reception
from fingerdesk.desk.programs.serving import Server, ServerOptions, StartServer
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.runtime import Progress


class ServerSwitch(QObject):
    changed = Signal()
    trouble_changed = Signal(str)
    request_changed = Signal()
    _heard = Signal()  # on any thread

    def __init__(self, workspace: Workspace, start_server: StartServer | None, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._start_server = workspace, start_server
        self._setting = f"servers/{workspace.mark()}"  # one for each registry
        self._server: Server | None = None
        self.lane, self.reception = Lane(workspace.jobs), Reception(self._heard.emit)
        self._heard.connect(self.request_changed, Qt.ConnectionType.QueuedConnection)

    @property
    def is_possible(self) -> bool:
        return self._start_server is not None

    @property
    def url(self) -> str:
        return server.url if (server := self._server) else ""

    @property
    def is_wanted(self) -> bool:
        return bool(self._workspace.settings.value(f"{self._setting}/on", False, bool))

    @property
    def options(self) -> ServerOptions:
        """As they last were."""
        if not (kept := self._workspace.settings.value(f"{self._setting}/options")):
            return ServerOptions()
        host, port, certificate, key, rate = json.loads(str(kept))
        return ServerOptions(host, port, certificate and Path(certificate), key and Path(key), rate)

    def resume(self) -> None:
        def failed(error: Exception) -> None:
            self.trouble_changed.emit(tr("Other programs cannot reach the desk. {0}").format(explain(error)))

        if self.is_wanted and self.is_possible:
            options = self.options
            self.lane.run("", lambda progress: self.start(options, progress), self.switched, failed)

    def start(self, options: ServerOptions, progress: Progress) -> ServerOptions:
        """On the lane. `switched` must follow."""
        assert self._start_server
        self.stop()
        self._server = self._start_server(self._workspace.desk, options, self.reception, progress)
        return options

    def stop(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()

    def close_down(self) -> None:
        """After the jobs, one of which may have been starting it."""
        self.blockSignals(True)
        self.stop()

    def switch_off(self) -> None:
        self.lane.run("", lambda _: self.stop(), self.switched)

    def switched(self, options: ServerOptions | None) -> None:
        self._workspace.settings.setValue(f"{self._setting}/on", options is not None)
        if options:
            self._workspace.settings.setValue(f"{self._setting}/options", json.dumps(options, default=str))
        self.trouble_changed.emit("")
        self.changed.emit()
