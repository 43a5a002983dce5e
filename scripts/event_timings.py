"""Times events on a large registry, through the API and the real window.

xvfb-run python -m scripts.event_timings PEOPLE VISITS [--registry URL]

The people are in households of five and in 50 villages, and only a few have prints. Each household has been to a
distribution. Of the other visits, half are a daily meal's and half are shifts', up to today.
"""

import argparse
import os
from datetime import UTC, date, datetime, timedelta
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from fingerdesk import Desk
from fingerdesk.desk.ledger.uniting import add_histories
from fingerdesk.gui.garbage_collection import collect_on_this_thread
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.model.actions import Action
from fingerdesk.model.events import Event
from fingerdesk.model.history.changes import Change, History
from fingerdesk.model.records import local_day, new_key, now
from fingerdesk.model.visits import How, Visit
from fingerdesk.registry.statements import batches
from scripts.screenshots import Waiter
from scripts.timings import PASSPHRASE, command, timed
from tests.gui.driver import Driver
from tests.support import prints, sample

ENROLLED = range(1, 21)


def add_people(desk: Desk, count: int) -> list[int]:
    records = [new_key() for _ in range(count)]
    with desk.ledger.writing():
        for numbers in batches(range(count)):
            details = (
                {
                    "id": str(n),
                    "name": f"Person {n}",
                    "field/village": f"V{n // 5 % 50}",
                    "field/household": f"H{n // 5}",
                }
                for n in numbers
            )
            changes = (Change(new_key(), (), now(), "admin", Action.ENROLLED, values) for values in details)
            add_histories(desk.ledger, [History(records[n], (one,)) for n, one in zip(numbers, changes, strict=True)])
        desk.ledger.settle()
    for name in "Village", "Household":
        desk.fields.set(name, shown=True)
    for finger in ENROLLED:
        desk.enroll(str(5 * finger), "", prints(finger))
    return records


def add_visits(desk: Desk, event: Event, records: list[int], count: int, hours: tuple[int, ...]) -> None:
    """Everyone comes at these hours each day, from today back, until there are so many visits."""
    midnight = datetime.combine(date.today(), datetime.min.time()).astimezone(UTC)
    comings = islice(product(range(count), records, hours), count)
    with desk.ledger.writing():
        while batch := list(islice(comings, 5000)):
            times = [
                (midnight + timedelta(-day, hours=hour)).isoformat(timespec="milliseconds") for day, _, hour in batch
            ]
            desk.ledger.registry.visits.take_in(
                [
                    Visit(
                        new_key(),
                        record,
                        time,
                        "admin",
                        How.IDENTIFIED,
                        f"{new_key():016x}",
                        "",
                        str(local_day(time)),
                        "Desk 1",
                        event.key,
                    )
                    for (_, record, _), time in zip(batch, times, strict=True)
                ]
            )


def time_the_start(location: str, what: str) -> None:
    with timed(f"sign in and read the people, {what}"), Desk.open(location, PASSPHRASE) as desk:
        desk.directory()


def time_the_verdicts(desk: Desk, events: list[Event]) -> None:
    for event in None, *events:
        if event:
            desk.events.prepare(event)
        times = []
        for touch in [sample(finger, 5) for finger in ENROLLED]:
            started = perf_counter()
            assert bool(desk.identify(touch, event=event).admission) == bool(event)
            times.append(perf_counter() - started)
        print(f"{median(times):9.4f} s  a verdict, median ({max(times):.4f} at worst), event: {event and event.name}")


def time_the_window(desk: Desk, events: list[Event], scratch: Path) -> None:
    collect_on_this_thread(app := QApplication([]))
    apply_theme("light")
    desk.backups.choose_folder(scratch)
    desk.backups.write_daily()  # or the window would be making it while it is timed
    (window := Window(desk, QSettings(str(scratch / "window.ini"), QSettings.Format.IniFormat))).show()
    operator = Driver(window, Waiter())
    for event in events:
        operator.menu("Identify")
        operator.select("Event", event.label)
        with timed(f"the Events tab, at {event.name}"):
            operator.menu("Events")
            window.repaint()
        assert window.events.attendance and window.events.attendance.came
    operator.menu("People")
    for field, value in ("Village", "V7"), ("Household", "H7"):
        with timed(f"People: choose the field {field}"):
            operator.select("Filter: field", field)
        with timed(f"People: filter by {field}"):
            operator.named("Filter: value").setEditText(value)
            window.repaint()
        assert 0 < len(window.people.table.rows) < len(window.workspace.directory.people)
    operator.select("Filter: field", "No filter")
    for column, name in (1, "name"), (3, "household"):
        with timed(f"People: sort everyone by {name}"):
            window.people.table.horizontalHeader().setSortIndicator(column, Qt.SortOrder.AscendingOrder)
            window.repaint()
    window.close()
    app.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int)
    parser.add_argument("visits", type=int)
    parser.add_argument("--registry", help="an empty PostgreSQL database")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        os.environ["XDG_CONFIG_HOME"], location = name, args.registry or str(Path(name, "timing.db"))
        with Desk.create(location, PASSPHRASE) as desk:
            records = add_people(desk, args.people)
            events = [
                desk.events.add("Rice", "once", per="Household"),
                desk.events.add("Meals", "daily"),
                desk.events.add("Work", "in-out"),
            ]
        time_the_start(location, "before the visits")
        with Desk.open(location, PASSPHRASE) as desk:
            add_visits(desk, events[0], collectors := records[::5], len(collectors), (0,))
            add_visits(desk, events[1], records, (rest := args.visits - len(collectors)) // 2, (0,))
            add_visits(desk, events[2], records, rest - rest // 2, (0, 8))
        time_the_start(location, "after them")
        with Desk.open(location, PASSPHRASE) as desk:
            desk.prepare()
            time_the_verdicts(desk, events)
            time_the_window(desk, events, Path(name))
        os.environ.update(FINGERDESK_REGISTRY=location, FINGERDESK_PASSPHRASE=PASSPHRASE)
        for options in *(["--event", event.name] for event in events), []:
            with timed(" ".join(["fingerdesk report report.xlsx", *options])):
                command("report", Path(name, "report.xlsx"), *options)


if __name__ == "__main__":
    main()
