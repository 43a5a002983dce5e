"""Times every action, through the command line, the API and the real window, on a registry of a given size.

xvfb-run python -m scripts.timings PRINTS_FOLDER IMPRESSIONS [--registry URL]

The registry holds the first three impressions of each crossmatch finger, and is filled up with people who each have
three templates of mirrored MINEX prints, mixed as `fingerdesk benchmark` mixes them, and stored without images.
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
from fingerdesk.desk.exchange import exporting, merging
from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.desk.ledger.uniting import add_histories
from fingerdesk.evaluation.speed import large_gallery
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import Change, Detail, History
from fingerdesk.model.history.record import described
from fingerdesk.model.records import Impression, new_key, now
from fingerdesk.model.roles import Credentials
from fingerdesk.registry.statements import batches
from training.samples import mirrored, real

PASSPHRASE = "only for timing"
ADMIN = Credentials("admin", PASSPHRASE)


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = perf_counter()
    yield
    print(f"{perf_counter() - started:9.3f} s  {what}", flush=True)


def fill(desk: Desk, pool: list[Template], impressions: int, image: bytes, first: int = 0) -> None:
    """Straight into the registry, since the filler would not pass for different fingers."""
    summaries, ledger = large_gallery(pool, impressions).summaries(np.uint8), desk.ledger
    with ledger.writing():
        for rows in batches(range(0, impressions - 2, 3)):
            histories, templates = [], {}
            for row in rows:
                record = new_key()
                prints = [
                    Impression(new_key(), record, Finger.RIGHT_INDEX, now(), 500, f"{new_key():016x}") for _ in range(3)
                ]
                values = {"id": f"F{first + row:07}", "name": f"Filler {first + row}"}
                values |= {Detail.PRINT.of(one.key): described(one) for one in prints}
                histories.append(History(record, (Change(new_key(), (), now(), "admin", Action.ENROLLED, values),)))
                templates |= {
                    one: Template(summaries[n].tobytes(), pool[n % len(pool)].detail)
                    for n, one in enumerate(prints, row)
                }
            add_histories(ledger, histories)
            ledger.registry.add_images(dict.fromkeys(templates, image))
            ledger.registry.templates.save(MATCHER.version, {one.key: template for one, template in templates.items()})
        ledger.settle()


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "fingerdesk", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def time_the_api(location: str, enrolled: Path, probes: list[Path], scratch: Path) -> None:
    with Desk.open(location, PASSPHRASE) as desk:
        desk.identify(Sample.read(probes[0]))
        with timed(f"import {len(list(enrolled.iterdir()))} images"):
            list(import_folder(desk, enrolled))
        with timed("export the people as CSV"):
            write_table(scratch / "people.csv", exporting.people_table(desk))
        with timed("read and check the audit trail"):
            desk.accounts.audit_trail()
        with timed("erase a person"):
            desk.erase("F0000000")
        with timed("back up and check"):
            desk.backups.write(scratch / "backup")
        with timed("merge a backup that holds nothing new"):
            merging.merge(desk, scratch / "backup", ADMIN)
        with timed("restore, with the safety copy"):
            Path(desk.restore(scratch / "backup", ADMIN).safety_copy).unlink()
        desk.backups.choose_folder(scratch)
        desk.backups.write_daily()  # or the window would be making it while it is timed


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
    parser.add_argument("--registry", help="an empty PostgreSQL database")
    parser.add_argument("--captures", default="0", help="how many simulated touches to watch the memory over")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch, crossmatch = Path(name), args.prints.absolute() / "crossmatch"
        location, probes = args.registry or str(scratch / "timing.db"), sorted(crossmatch.glob("*_5.tif"))
        (enrolled := scratch / "enrolled").mkdir()
        for path in crossmatch.glob("*_[123].tif"):
            (enrolled / path.name).symlink_to(path)
        stand_in = Sample.of(MinutiaeView(0, 504, 480, Sample.read(probes[0]).minutiae)).file()
        with Desk.create(location, PASSPHRASE) as desk:
            fill(
                desk,
                [t for t in real(args.prints / "minex", mirrored).templates if t.detail],
                args.impressions,
                stand_in,
            )
        os.environ.update(FINGERDESK_REGISTRY=location, FINGERDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=name)
        time_the_api(location, enrolled, probes, scratch)
        time_the_methods(probes, args.impressions)
        for arguments in ["--help"], ["identify", probes[0]], ["people"]:
            with timed(f"fingerdesk {arguments[0]}"):
                command(*arguments)
        subprocess.run([sys.executable, "-m", "scripts.window_timings", args.captures, *probes[:20]], check=True)


if __name__ == "__main__":
    main()
