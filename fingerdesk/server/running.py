"""Runs uvicorn on a thread of its own."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import uvicorn

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.programs.reception import Reception
from fingerdesk.desk.programs.serving import ServerOptions
from fingerdesk.desk.warm_up import warm_up
from fingerdesk.runtime import CORES, Progress
from fingerdesk.server.address import Address
from fingerdesk.server.app import make_app

LAST_REQUESTS = 10  # seconds that those under way are given, on stopping
IDLE = 75  # seconds that a connection is kept; clients that close theirs sooner never meet it closing


class RunningServer:
    def __init__(self, desk: Desk, options: ServerOptions, reception: Reception | None, progress: Progress) -> None:
        """It listens only once it can answer at full speed."""
        address = Address(options)
        warm_up(desk, progress)
        app = make_app(desk.programs, address.is_named_by, options.rate)
        # Each core analyses a print while one more has its turn at the desk. This also bounds the decoded images.
        self._workers, self._reception = ThreadPoolExecutor(CORES + 1, "request"), reception
        app.state.desk, app.state.workers, app.state.reception = desk, self._workers, reception
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            workers=1,
            log_config=None,
            log_level=logging.CRITICAL,
            access_log=False,  # a path may hold an ID
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=IDLE,
            timeout_graceful_shutdown=LAST_REQUESTS,
            ssl_context_factory=(lambda *_: tls) if (tls := address.tls) else None,
        )
        config.load()
        listener, self.url = address.listen()
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], name="server", daemon=True)
        desk.programs.note_serving(self.url)
        self._thread.start()

    def stop(self) -> None:
        self._server.should_exit = True
        while self._thread.is_alive():
            if self._reception and (request := self._reception.request):
                request.cancel()
            self._thread.join(0.1)
        self._workers.shutdown(cancel_futures=True)
