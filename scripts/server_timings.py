"""Times `fingerdesk serve` against the Python API, on loopback: one identification, and 50 clients at once.

python -m scripts.server_timings PRINTS_FOLDER IMPRESSIONS

The registry is filled as in scripts/timings.py, and each side has a copy. Both begin with a file and record a visit.
The clients run on the same computer, so their work counts against the server.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
import threading
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from uuid import uuid4

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program sets it

from fingerdesk import Desk, Finger, FingerPrints, Sample
from fingerdesk.desk.warm_up import warm_up
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.runtime import CORES, in_parallel, no_progress
from scripts.timings import PASSPHRASE, fill
from training.samples import mirrored, real

CLIENTS, ROUNDS = 50, 2
Identify = Callable[[Path], str | None]


def owner(path: Path) -> str:
    return path.stem.rpartition("_")[0]


def make_registry(path: Path, prints: Path, impressions: int) -> str:
    """Returns a token."""
    files = sorted((prints / "crossmatch").glob("*_[123].tif"))
    samples = dict(zip(files, in_parallel(Sample.read, files), strict=True))
    with Desk.create(path, PASSPHRASE) as desk:
        for person in sorted(set(map(owner, files))):
            desk.enroll(person, "", [FingerPrints(Finger.UNKNOWN, [samples[f] for f in files if owner(f) == person])])
        stand_in = Sample.of(MinutiaeView(0, 504, 480, samples[files[0]].minutiae)).file()
        fill(desk, [one for one in real(prints / "minex", mirrored).templates if one.detail], impressions, stand_in)
        return desk.programs.add_token("timing")[1]


class Client(threading.local):
    def __init__(self, url: str, token: str) -> None:
        self._connection, self._token = HTTPConnection(url.removeprefix("http://")), token

    def identify(self, path: Path, *, with_key: bool = False) -> str | None:
        headers = {"Authorization": f"Bearer {self._token}"} | ({"Idempotency-Key": str(uuid4())} if with_key else {})
        body = json.dumps({"print": b64encode(path.read_bytes()).decode()})
        self._connection.request("POST", "/v1/identify", body, headers)
        reply = json.load(response := self._connection.getresponse())
        if response.status != 200 or reply["unrecorded"]:
            sys.exit(f"The server failed: {response.status} {reply}")
        return reply["person"]


def compare_one_at_a_time(what: str, api: Identify, http: Identify, probes: list[Path]) -> None:
    """In turns, so that whatever else the computer does falls on both."""
    times: dict[Identify, list[float]] = {api: [], http: []}
    for number, path in enumerate(probes):
        for identify in (api, http) if number % 2 else (http, api):
            started = perf_counter()
            identify(path)
            times[identify].append(1000 * (perf_counter() - started))
    more = median(theirs - ours for ours, theirs in zip(times[api], times[http], strict=True))
    print(f"{what}: API {median(times[api]):.1f} ms, HTTP {median(times[http]):.1f} ms, {more:.1f} ms more", flush=True)


def throughput(identify: Identify, probes: list[Path], threads: int) -> tuple[float, list[str | None]]:
    started = perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        found = list(pool.map(identify, probes))
    return len(probes) / (perf_counter() - started), found


def memory(process: int) -> str:
    status = Path(f"/proc/{process}/status").read_text().split()
    now, most = (int(status[status.index(name) + 1]) // 1000 for name in ("VmRSS:", "VmHWM:"))
    return f"the server holds {now} MB, and has held {most} MB"


def measure(desk: Desk, client: Client, server: int, crossmatch: Path) -> None:
    def api(path: Path) -> str | None:
        person = desk.identify(Sample.read(path)).person
        return person and person.id

    def touches(numbers: str) -> list[Path]:
        return sorted(crossmatch.glob(f"*_[{numbers}].tif"))

    compare_one_at_a_time("An identification", api, client.identify, touches("4"))
    compare_one_at_a_time("With an Idempotency-Key", api, partial(client.identify, with_key=True), touches("5"))
    print(f"Before the load, {memory(server)}")
    probes = touches("678")
    for _ in range(ROUNDS):
        ours = {threads: throughput(api, probes, threads) for threads in (CORES + 1, CLIENTS)}
        (rate, found), (best, expected) = (
            throughput(client.identify, probes, CLIENTS),
            max(ours.values(), key=lambda run: run[0]),
        )
        print(f"API: {', '.join(f'{run[0]:.1f} a second on {threads} threads' for threads, run in ours.items())}")
        print(f"{CLIENTS} clients: {rate:.1f} a second, {rate / best:.0%} of the API's best; {memory(server)}")
        right = sum(person == owner(path) for person, path in zip(found, probes, strict=True))
        print(f"  {right} of {len(probes)} named rightly, {found.count(None)} not named", flush=True)
        if found != expected:
            sys.exit("The server's answers are not the API's.")


def main(prints: Path, impressions: int) -> None:
    gc.set_threshold(200_000, 100)  # likewise
    with TemporaryDirectory() as name:
        ours, theirs = Path(name, "api.db"), Path(name, "server.db")
        os.environ.update(FINGERDESK_REGISTRY=str(theirs), FINGERDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=name)
        token = make_registry(ours, prints, impressions)
        shutil.copy(ours, theirs)
        os.sync()  # or the first visits would wait for the copy
        command = [sys.executable, "-m", "fingerdesk", "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server, Desk.open(ours, PASSPHRASE) as desk:
            try:
                warm_up(desk, no_progress)
                client = Client(json.loads(server.stdout.readline())["url"], token)
                measure(desk, client, server.pid, prints / "crossmatch")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
