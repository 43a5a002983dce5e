"""What an operator does with the built program, on any system."""

import json
import time
from base64 import b64encode

import numpy as np
from PIL import Image, ImageColor, ImageGrab

from fingerdesk.gui.widgets.theme import SERIES
from scripts.build import DIST
from scripts.check_executable.installed import Installed, scan, wait_for

PHOTO, GREEN_BANNER = "#c828c8", "#e4f2eb"
TABS = 410, 60, 1300, 680  # the part of the screen that the tabs fill


def pixels_of(colour: str, within: int = 0) -> int:
    apart = np.abs(np.asarray(ImageGrab.grab(TABS).convert("RGB"), int) - ImageColor.getrgb(colour))
    return int((apart.max(axis=2) <= within).sum())


def is_banner_green() -> bool:
    return pixels_of(GREEN_BANNER, within=3) > 20_000


def enroll(installed: Installed) -> None:
    installed.command("init")
    with installed.window():
        installed.press("ctrl+1")
        time.sleep(0.3)
        installed.press(*"00417", "Return", *"Ana", "Return", "space")
        for finger in 2, 3:
            for number in range(3):
                installed.touch(finger, number)
        wait_for("all six are taken", is_banner_green)
        installed.press("Return")
        wait_for("the person is saved", lambda: installed.command("people"))
    assert [(p["id"], p["name"], p["impressions"]) for p in installed.command("people")] == [("00417", "Ana", 6)]
    print("ok: enrolled by keyboard")


def identify(installed: Installed) -> None:
    def identified() -> int:
        return [e["persons"] for e in installed.command("audit") if e["action"] == "identified"].count(["00417"])

    before = identified()
    Image.new("RGB", (300, 400), PHOTO).save(photo := installed.home / "photo.png")
    installed.command("edit", "--id", "00417", "--photo", photo)
    with installed.window():
        installed.touch(3, 9, ".wsq")  # which the window's helper process decodes
        wait_for("the verdict is green", is_banner_green)
        wait_for("the photo shows", lambda: pixels_of(PHOTO, within=8) > 1000)
        assert identified() == before + 1
        installed.press("ctrl+3")
        wait_for("the third neighbour's bars draw", lambda: pixels_of(SERIES[2]) > 600)
        ImageGrab.grab().save(DIST / "checked.png")
    print("ok: identified after a restart, and the photo and the plot drew")


def use_commands(installed: Installed) -> None:
    probe = installed.home / "probe.wsq"
    installed.command("capture", probe, "--reader", "simulated")
    installed.command("export", installed.home / "people.xlsx")
    installed.command("export", installed.home / "ana.an2", "--id", "00417")
    installed.command("event", "add", "Rice", "--rule", "once")
    (visit,) = installed.command("check-in", "--id", "00417", "--reason", "seen", "--event", "Rice")
    assert visit["admission"] == "admitted"
    assert installed.command("report", "--event", "Rice", installed.home / "rice.pdf")[0]["admitted"] == 1
    installed.command("backup", installed.home / "desk.fdbackup")
    for method in "moments", "tiled-moments", "zernike", "roughsets":
        assert installed.command("identify", probe, "--method", method)[0]["candidates"][0]["person"] == "00417"
    print("ok: WSQ, xlsx, ANSI/NIST, an event's PDF, a backup and every method work")


def serve(installed: Installed) -> None:
    headers = {"Authorization": f"Bearer {installed.command('token', 'add', 'clinic')[0]['token']}"}
    with installed.server() as connection:
        connection.request("POST", "/v1/identify", json.dumps({"print": b64encode(scan(3, 8)).decode()}), headers)
        assert json.load(connection.getresponse())["person"] == "00417"
        connection.request("GET", "/openapi.json", headers=headers)
        assert "/v1/identify" in json.load(connection.getresponse())["paths"]
    print("ok: identified over HTTP")
