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
from fingerdesk.desk import safekeeping
from fingerdesk.desk.administration import audit_trail
from fingerdesk.desk.exchange import exporting, merging
from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.evaluation.speed import large_gallery
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.model.records import Impression, Person, new_row_key, now
from training.samples import mirrored, real

PASSPHRASE = "only for timing"


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = perf_counter()
    yield
    print(f"{perf_counter() - started:9.3f} s  {what}", flush=True)


def fill(desk: Desk, pool: list[Template], impressions: int, stand_in: bytes) -> None:
    summaries = large_gallery(pool, impressions).summaries(np.uint8)
    with desk.changing():
        for first in range(0, impressions - 2, 3):
            templates = {
                new_row_key(): Template(summaries[row].tobytes(), pool[row % len(pool)].detail)
                for row in range(first, first + 3)
            }
            held = tuple(Impression(key, Finger.RIGHT_INDEX, now(), 500, f"{key:016x}") for key in templates)
            desk.registry.save(Person(f"F{first:07}", f"Filler {first}", held), dict.fromkeys(templates, stand_in))
            desk.registry.templates.save(MATCHER.version, templates)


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
            audit_trail(desk)
        with timed("erase a person"):
            desk.erase("F0000000")
        with timed("back up and check"):
            safekeeping.back_up(desk, scratch / "backup")
        with timed("merge a backup that holds nothing new"):
            merging.merge(desk, scratch / "backup", "admin", PASSPHRASE)
        with timed("restore, with the safety copy"):
            safekeeping.restore(desk, scratch / "backup", "admin", PASSPHRASE).unlink()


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
        time_the_api(location, enrolled, probes, scratch)
        time_the_methods(probes, args.impressions)
        os.environ.update(FINGERDESK_REGISTRY=location, FINGERDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=name)
        for arguments in ["--help"], ["identify", probes[0]], ["people"]:
            with timed(f"fingerdesk {arguments[0]}"):
                command(*arguments)
        subprocess.run([sys.executable, "-m", "scripts.window_timings", args.captures, *probes[:20]], check=True)


if __name__ == "__main__":
    main()
