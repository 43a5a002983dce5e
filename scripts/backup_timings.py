"""Times backing up, restoring and merging a registry whose impressions have images of real size, with their memory.

python -m scripts.backup_timings PRINTS_FOLDER IMPRESSIONS

The registry is filled as in scripts/timings.py, and each filler's image is a crossmatch print's file.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np

from fingerdesk import Desk, Finger, FingerPrints, Sample
from scripts.timings import PASSPHRASE, fill
from training.samples import mirrored, real


def measure(what: str, *arguments: object) -> None:
    """A command, in a process of its own so that the peak of memory is its alone."""
    started, kilobytes = perf_counter(), 0
    with subprocess.Popen([sys.executable, "-m", "fingerdesk", *map(str, arguments)], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            status = Path(f"/proc/{run.pid}/status").read_text().split()
            kilobytes = int(status[status.index("VmHWM:") + 1]) if "VmHWM:" in status else kilobytes
            sleep(0.02)
    if run.returncode:
        sys.exit(f"{what} failed")
    print(f"{perf_counter() - started:7.1f} s  {kilobytes / 1000:5.0f} MB  {what}", flush=True)


def identify_during_a_backup(desk: Desk, probe: Path, backup: Path) -> None:
    times = []
    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(desk.backups.write, backup)
        while not backing_up.done():
            started = perf_counter()
            assert desk.identify(Sample.read(probe)).person
            times.append(perf_counter() - started)
            sleep(0.2)
        backing_up.result()
    print(f"{len(times)} identifications during a backup: median {np.median(times):.3f} s, worst {max(times):.3f} s")


def main(prints: Path, impressions: int) -> None:
    first, probe = sorted((prints / "crossmatch").glob("*.tif"))[:2]
    pool, sample = [one for one in real(prints / "minex", mirrored).templates if one.detail], Sample.read(first)
    with TemporaryDirectory() as name:
        ours, new, backup = (Path(name, file) for file in ("ours.db", "new.db", "backup"))
        os.environ.update(FINGERDESK_REGISTRY=str(ours), FINGERDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=name)
        with Desk.create(ours, PASSPHRASE) as desk:
            fill(desk, pool, impressions, sample.file())
            desk.enroll("1", "", [FingerPrints(Finger.RIGHT_INDEX, [sample])])
            print(
                f"Each image is {len(sample.file()) / 1e3:.0f} kB, and the registry {ours.stat().st_size / 1e6:.0f} MB"
            )
            desk.identify(Sample.read(probe))
            identify_during_a_backup(desk, probe, backup)
        measure("back up and check", "backup", backup)
        measure("restore, with the safety copy", "restore", backup, "--yes")
        Desk.create(new, PASSPHRASE).close()
        measure("merge it all into another desk", "merge", backup, "--yes", "--registry", new)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
