"""Another program, as it meets the server."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager
from functools import cache

import requests

from fingerdesk.desk.programs.serving import ServerOptions
from fingerdesk.files.images import encode_image
from fingerdesk.runtime import no_progress
from fingerdesk.server.running import RunningServer
from tests.support import PASSPHRASE, pixels


@cache
def encoded(finger, touch=5):
    return b64encode(encode_image(pixels(finger, touch))).decode()


def applicant(person_id, finger, **more):
    prints = [{"finger": "right-index", "print": encoded(finger, touch)} for touch in range(2)]
    return {"id": person_id, "name": "Wilhelmina", "consent": "I agree", "prints": prints, **more}


def fault(response):
    assert set(response.json()) == {"error", "message"}
    return response.status_code, response.json()["error"]


class Client:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def ask(self, method, path, body=None, key=None, headers=None, **how):
        sent = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": key, **(headers or {})}
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.url + path, json=body, headers=sent, **{"timeout": 120, **how})

    def post(self, path, body=None, **how):
        return self.ask("POST", f"/v1/{path}", body, **how)

    def identify(self, finger, touch=5, key=None, **body):
        return self.post("verify" if "id" in body else "identify", {"print": encoded(finger, touch), **body}, key=key)


@contextmanager
def serving(desk, **options):
    server = RunningServer(desk, ServerOptions(port=0, **options), None, no_progress)
    try:
        yield server.url
    finally:
        server.stop()


@contextmanager
def serve_command(location, stderr=None):
    """`fingerdesk serve`, in a process of its own."""
    command = [sys.executable, "-m", "fingerdesk", "serve", "--port", "0", "--json", "--registry", location]
    environment = os.environ | {"FINGERDESK_PASSPHRASE": PASSPHRASE}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, env=environment) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
            process.terminate()
            assert (process.stdout.read(), process.wait()) == (b"", sys.platform == "win32")  # there it is killed
        finally:
            process.kill()
