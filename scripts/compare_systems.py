"""Has the built Windows program, under Wine, and this checkout identify the same prints in each other's registries.

.venv/bin/python -m scripts.compare_systems PRINTS/crossmatch
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fingerdesk.evaluation.accuracy import labelled_fingers
from scripts import wine
from scripts.windows import FOLDER

ENROLLED_SHARE, IMPRESSIONS = 0.8, 3  # the other fingers are strangers


def lay_out(prints: Path, scratch: Path) -> list[str]:
    """Fills the folder `enrolled`. Returns the probes."""
    paths, fingers = labelled_fingers(prints)
    probes, seen = [], Counter()
    (scratch / "enrolled").mkdir()
    for path, finger in zip(paths, fingers, strict=True):
        seen[finger] += 1
        name = f"{100 + finger}_{seen[finger]}{path.suffix}"
        if seen[finger] > IMPRESSIONS:
            probes.append(shutil.copy(path, scratch / name).name)
        elif finger < int(ENROLLED_SHARE * (fingers.max() + 1)):
            shutil.copy(path, scratch / "enrolled" / name)
    return probes


def main(prints: Path, scratch: Path) -> None:
    programs = {"Linux": [sys.executable, "-m", "fingerdesk"], "Windows": wine.command(FOLDER / "fingerdesk.exe")}
    environment = os.environ | {"FINGERDESK_PASSPHRASE": "pässphrase 指纹", "XDG_CONFIG_HOME": str(scratch)}

    def ask(system: str, registry: str, *words: str) -> list[dict[str, Any]]:
        command = [*map(str, programs[system]), *words, "--registry", registry, "--json"]
        how = {"env": environment, "cwd": scratch, "stdin": subprocess.DEVNULL}
        return [json.loads(line) for line in subprocess.check_output(command, **how).splitlines()]

    probes, answers = lay_out(prints, scratch), {}
    for maker in programs:
        ask(maker, registry := f"{maker}.db", "init")
        ask(maker, registry, "import", "enrolled", "--pattern", "{person}_{impression}")
        ask(maker, registry, "edit", "--id", "100", "--name", "Zoë 王")
        ask(maker, registry, "backup", f"{maker}.fdbackup")
        people = ask(maker, registry, "people")
        for user in programs:
            ask(user, restored := f"{maker}-{user}.db", "restore", f"{maker}.fdbackup")
            assert ask(user, registry, "people") == ask(user, restored, "people") == people
            assert people[0]["name"] == "Zoë 王"
            answers[maker, user] = ask(user, registry if maker == user else restored, "identify", *probes)
    print(f"ok: each opened the other's registry and restored its backup, with {len(people)} people")

    usual = answers["Linux", "Linux"]
    for (maker, user), given in answers.items():
        pairs = list(zip(usual, given, strict=True))
        differing = sum((a["decision"], a["person"]) != (b["decision"], b["person"]) for a, b in pairs)
        gap = max(abs(a["candidates"][0]["score"] - b["candidates"][0]["score"]) for a, b in pairs if a["candidates"])
        counts = dict(Counter(line["decision"] for line in given))
        print(f"enrolled on {maker}, identified on {user}: {counts}; {differing} differ; scores within {gap:.2f}")
        assert not differing


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
