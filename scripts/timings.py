"""Times every action, through the command line, the API and the real window, on a registry of a given size.

OPENBLAS_NUM_THREADS=1 xvfb-run python -m scripts.timings PRINTS_FOLDER IMPRESSIONS [--registry URL] [--brief]

The registry holds the first three impressions of each crossmatch finger. It is filled up with people who each have
three templates, of strangers made from the MINEX prints as `fingerdesk benchmark` makes them, without images.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from fingerdesk import Desk, Finger, Sample
from fingerdesk.analysis import analyse
from fingerdesk.desk.exchange import exporting, merging
from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.evaluation.speed import STRANGERS
from fingerdesk.evaluation.strangers import strangers
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import Change, Detail, History
from fingerdesk.model.history.record import described
from fingerdesk.model.records import Impression, Person, new_key, now
from fingerdesk.model.roles import Credentials
from fingerdesk.registry.database import Database
from fingerdesk.registry.statements import batches
from fingerdesk.synthetic import grow_finger, press
from training.samples import real

PASSPHRASE = "only for timing"
ADMIN = Credentials("admin", PASSPHRASE)


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = perf_counter()
    yield
    print(f"{perf_counter() - started:9.3f} s  {what}", flush=True)


def fill(desk: Desk, donors: list[Template], impressions: int, image: bytes) -> None:
    """Straight into the registry, since the filler repeats. It has `moments` too, which the window always asks."""
    pool, registry = cycle(strangers([one.detail for one in donors], min(impressions, STRANGERS))), desk.ledger.registry
    second = METHODS["moments"]
    seconds = cycle([second.extract(analyse(press(grow_finger(seed), 0))) for seed in range(20)])
    with desk.ledger.exclusive():
        for rows in batches(range(0, impressions - 2, 3)):
            people, histories = [], []
            for row in rows:
                record, time = new_key(), now()
                prints = tuple(
                    Impression(new_key(), record, Finger.RIGHT_INDEX, time, 500.0, f"{new_key():016x}")
                    for _ in range(3)
                )
                people.append(person := Person(f"F{row:07}", f"Filler {row}", prints, key=record))
                values = {"id": person.id, "name": person.name}
                values |= {Detail.PRINT.of(one.key): described(one) for one in prints}
                histories.append(History(record, (Change(new_key(), (), time, "admin", Action.ENROLLED, values),)))
            registry.save({person.key: person for person in people}, histories)
            registry.add_images(images := {one: image for person in people for one in person.impressions})
            for method, templates in (MATCHER, pool), (second, seconds):
                registry.templates.save(method.version, {one.key: next(templates) for one in images})


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "fingerdesk", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def time_importing(location: str, enrolled: Path, probe: Path) -> None:
    """Into the filler alone: those whom an earlier run imported are erased first."""
    with Desk.open(location, PASSPHRASE) as desk:
        for person in desk.people():
            if not person.id.startswith("F"):
                desk.erase(person)
        desk.identify(Sample.read(probe))
        with timed(f"import {len(list(enrolled.iterdir()))} images"):
            list(import_folder(desk, enrolled))


def time_the_api(location: str, scratch: Path) -> None:
    with Desk.open(location, PASSPHRASE) as desk:
        desk.prepare()
        with timed("export the people as CSV"):
            write_table(scratch / "people.csv", exporting.people_table(desk))
        with timed("read and check the audit trail"):
            desk.accounts.audit_trail()
        person = desk.people()[-1]
        with timed("erase a person"):
            desk.erase(person)
        with timed("back up and check"):
            desk.backups.write(scratch / "backup")
        with timed("merge a backup that holds nothing new"):
            merging.merge(desk, scratch / "backup", ADMIN)
        with timed("restore, with the safety copy"):
            Path(desk.restore(scratch / "backup", ADMIN).safety_copy).unlink()


def time_the_methods(probes: list[Path], impressions: int) -> None:
    """In memory, on the probes' templates over and over. The first answer also fits the method's model."""
    samples = [Sample.read(path) for path in probes]
    for method in METHODS.values():
        templates = [template for sample in samples if (template := sample.template_for(method))]
        gallery = Gallery.from_templates(dict(zip(range(impressions), cycle(templates))), np.arange(impressions) // 3)
        method.rank(templates[0], Gallery.from_templates(dict(enumerate(templates)), np.arange(len(templates))), 3)
        for sample, which in zip(samples, ("first", "later"), strict=False):
            with timed(f"{method.name}: {which} answer"):
                method.rank(method.extract(sample.analysis), gallery, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    parser.add_argument("impressions", type=int)
    parser.add_argument("--registry", help="a file or a PostgreSQL database; one that an earlier run filled is reused")
    parser.add_argument("--brief", action="store_true", help="only importing and the window")
    parser.add_argument("--captures", default="0", help="how many simulated touches to watch the memory over")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch, crossmatch = Path(name), args.prints.absolute() / "crossmatch"
        location, probes = args.registry or str(scratch / "timing.db"), sorted(crossmatch.glob("*_5.tif"))
        (enrolled := scratch / "enrolled").mkdir()
        for path in crossmatch.glob("*_[123].tif"):
            (enrolled / path.name).symlink_to(path)
        if Database.is_vacant(location):
            stand_in = Sample.of(MinutiaeView(0, 504, 480, Sample.read(probes[0]).minutiae)).file()
            with Desk.create(location, PASSPHRASE) as desk:
                fill(desk, [t for t in real(args.prints / "minex").templates if t.detail], args.impressions, stand_in)
        os.environ.update(FINGERDESK_REGISTRY=location, FINGERDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=name)
        time_importing(location, enrolled, probes[0])
        if not args.brief:
            time_the_api(location, scratch)
            time_the_methods(probes, args.impressions)
            for arguments in ["--help"], ["identify", probes[0]], ["people"]:
                with timed(f"fingerdesk {arguments[0]}"):
                    command(*arguments)
        subprocess.run([sys.executable, "-m", "scripts.window_timings", args.captures, *probes[:20]], check=True)


if __name__ == "__main__":
    main()
