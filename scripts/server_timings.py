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
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from uuid import uuid4

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program sets it

from fingerdesk import Desk, Finger, FingerPrints, Sample
from fingerdesk.desk.warm_up import warm_up
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.runtime import CORES, in_parallel, no_progress
from scripts.timings import PASSPHRASE, fill
from training.samples import mirrored, real

CLIENTS = 50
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


def processor_time(server: int) -> float:
    """Ours and the server's, in seconds. Other work on the computer changes it little."""
    user, system = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:13]
    return process_time() + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def compare_one_at_a_time(what: str, api: Identify, http: Identify, probes: list[Path], server: int) -> None:
    """In turns, so that whatever else the computer does falls on both."""
    times: dict[Identify, list[float]] = {api: [], http: []}
    used = dict.fromkeys(times, 0.0)
    for number, path in enumerate(probes):
        for identify in (api, http) if number % 2 else (http, api):
            before, started = processor_time(server), perf_counter()
            identify(path)
            times[identify].append(1000 * (perf_counter() - started))
            used[identify] += 1000 * (processor_time(server) - before) / len(probes)
    more = median(theirs - ours for ours, theirs in zip(times[api], times[http], strict=True))
    print(f"{what}: API {median(times[api]):.1f} ms, HTTP {median(times[http]):.1f} ms, {more:.1f} ms more")
    print(f"  processor time: API {used[api]:.1f} ms, HTTP {used[http]:.1f} ms", flush=True)


def load(what: str, identify: Identify, probes: list[Path], threads: int, server: int) -> tuple[float, list]:
    """Returns the throughput and the answers."""
    before, started = processor_time(server), perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        found = list(pool.map(identify, probes))
    rate, used = len(probes) / (perf_counter() - started), 1000 * (processor_time(server) - before) / len(probes)
    right = sum(person == owner(path) for person, path in zip(found, probes, strict=True))
    print(f"{what}, {threads} at once: {rate:.1f} a second, {used:.1f} ms of processor time each")
    print(f"  {right} of {len(probes)} named rightly, {found.count(None)} not named; {memory(server)}", flush=True)
    return rate, found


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

    with_key, probes = partial(client.identify, with_key=True), touches("678")
    for identify in api, client.identify:  # a first search may compile
        identify(touches("1")[0])
    compare_one_at_a_time("An identification", api, client.identify, touches("4"), server)
    compare_one_at_a_time("With an Idempotency-Key", api, with_key, touches("5"), server)
    ours, theirs = {}, {}
    for threads in CORES + 1, CLIENTS:
        ours[threads], expected = load("API", api, probes, threads, server)
        theirs[threads], found = load("HTTP", client.identify, probes, CLIENTS, server)
        if found != expected:
            sys.exit("The server's answers are not the API's.")
    print(f"{CLIENTS} clients get {mean(theirs.values()) / max(ours.values()):.0%} of the API's best throughput")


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
