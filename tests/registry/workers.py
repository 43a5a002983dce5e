"""Other processes at work on a registry. A fork server imports this once, so each starts warm."""

import multiprocessing
import sys
from pathlib import Path

import alembic.command  # noqa: F401  (so that an upgrade's time is its own)

from fingerdesk import Desk, FingerdeskError
from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.desk.warm_up import warm_up_matcher
from fingerdesk.registry import migrations
from tests.support import ADMIN, PASSPHRASE, prints

FINGERS = range(1, 14)
PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESSES.set_forkserver_preload(["tests.registry.warm_workers"])


def get_warm():
    for finger in FINGERS:
        prints(finger)
    warm_up_matcher()


def follow(location, plan, parent):
    """Acknowledges each enrollment, imported person, erasure and restore as a user would hear of it."""
    with Desk.open(location, PASSPHRASE) as desk:
        desk.prepare()
        parent.send("ready")
        for action, what in plan:
            if action == "import":
                for line in import_folder(desk, Path(what)):
                    if line.source.endswith("_3.png"):
                        parent.send("done")
                continue
            if action == "enroll":
                desk.enroll(str(100 + what), "", prints(what))
            elif action == "erase":
                desk.erase(str(100 + what))
            else:
                desk.restore(Path(what), ADMIN)
            parent.send("done")


def enroll_at_once(location, people, barrier, outcomes):
    with Desk.open(location, PASSPHRASE) as desk:
        for person_id, finger in people:
            barrier.wait(60)
            try:
                desk.enroll(person_id, "", prints(finger))
                outcomes.put("saved")
            except FingerdeskError as error:
                outcomes.put(type(error).__name__)


def upgrade_registry(location, parent):
    """Tells the parent when the migration begins, and when the people are derived."""

    def announcing(*arguments):
        parent.send("upgrading")
        upgrade(*arguments)

    upgrade, migrations.upgrade = migrations.upgrade, announcing
    with Desk.open(location, PASSPHRASE) as desk:
        desk.people()
    parent.send("done")
