"""Runs the examples of docs/http.md as they stand, but for the port."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread
from urllib.parse import unquote

import pytest

from tests.postgres import IS_ROOT
from tests.support import ROOT, save

# Stands in for the page's user, who types the token and chooses the file.
USER = """<script>
  fetch("touch.png").then((response) => response.blob()).then((blob) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([blob], "touch.png"));
    Object.assign(part("token"), { value: "TOKEN" });
    Object.assign(part("file"), { files: chosen.files }).dispatchEvent(new Event("change"));
  });
  new MutationObserver(() => fetch(`/said?${encodeURI(part("answer").textContent)}`))
    .observe(part("answer"), { childList: true });
</script>"""
BROWSER = shutil.which("chromium-browser") or "chromium"
CHROMIUM = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


def needs_program(name):
    """On Linux scripts/test installs it, so there its absence is a failure."""
    return pytest.mark.skipif(sys.platform != "linux" and not shutil.which(name), reason=f"{name} is not installed")


def example(language, url):
    (code,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "http.md").read_text("utf-8"), re.DOTALL)
    return code.replace("http://127.0.0.1:8417", url)


def output_of(command, client, folder):
    return subprocess.check_output(
        command, cwd=folder, env=os.environ | {"TOKEN": client.token, "no_proxy": "*"}, text=True
    )


@needs_program("curl")
def test_curl(gate, url, tmp_path):
    save(tmp_path / "touch.png", 1, 5)
    reply = json.loads(output_of(["sh", "-c", example("sh", url)], gate, tmp_path))
    assert reply | {"reason": "…"} == json.loads(example("json", url))


def test_python(clinic, url, tmp_path):
    for touch in 1, 2, 3:
        save(tmp_path / f"b{touch}.png", 3, touch)
    printed = output_of([sys.executable, "-c", example("python", url)], clinic, tmp_path)
    assert printed.splitlines() == [str({"person": "00418", "enrolled": 2, "refused": []}), "00418"]


@needs_program(BROWSER)
def test_a_real_browser_from_a_listed_site_and_from_another(gate, desk, url, tmp_path):
    class Site(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            if self.path.startswith("/said?"):
                said.put(unquote(self.path.partition("?")[2]))

    said = Queue()
    save(tmp_path / "touch.png", 1, 5)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=tmp_path)) as site:
        listed, other = (f"http://{host}:{site.server_port}" for host in ("127.0.0.1", "localhost"))
        desk.programs.add_origin(listed)
        (tmp_path / "page.html").write_text(example("html", url) + USER.replace("TOKEN", gate.token))
        (tmp_path / "index.html").write_text("".join(f'<iframe src="{o}/page.html"></iframe>' for o in (listed, other)))
        command = [BROWSER, *CHROMIUM.split(), "--disable-component-update", f"--user-data-dir={tmp_path / 'profile'}"]
        command += [
            "--no-proxy-server",
            "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        command += ["--no-sandbox"] * IS_ROOT  # it will not start as root otherwise
        Thread(target=site.serve_forever, args=[0.05]).start()
        with subprocess.Popen([*command, listed], stderr=subprocess.DEVNULL) as running:
            try:
                shown = {said.get(timeout=120) for _ in range(2)}
            finally:
                running.terminate()
                site.shutdown()
    assert shown == {"00417", "The server is off, or this site is not listed."}
    assert len(desk.accounts.audit_trail().only(operator="gate")) == 1
