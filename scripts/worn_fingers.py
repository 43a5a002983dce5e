"""Measures traces on the glass, and what enrolling poor prints and combining touches gain and cost.

python -m scripts.worn_fingers traces CLEAN_FOLDER
python -m scripts.worn_fingers desk FOLDER...
"""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from fingerdesk import Desk, Finger, FingerdeskError, FingerPrints, Print, Sample, UnusablePrint
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation.accuracy import labelled_fingers
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD, threshold
from fingerdesk.methods.sample import read_or_refuse
from fingerdesk.model.prints import Array, Pixels
from fingerdesk.runtime import in_parallel

TRIALS = 500
ENROLLED = 3
TOUCHES = "clear", "blurred", "smudged", "smudged, and the trace shows through", "clear, on shaded glass"


def over_a_trace(finger: Pixels, stranger: Pixels, kind: str, rng: np.random.Generator) -> Pixels:
    """A touch 100 to 240 px across, sharp or fading, over the stranger's whole print at 10 to 35% of its contrast."""

    def ink(pixels: Pixels) -> Array:
        dark, light = np.percentile(pixels, [1, 95])
        return np.asarray(np.clip((light - cv2.resize(pixels, finger.shape[::-1])) / (light - dark), 0, 1))

    rows, columns = np.indices(finger.shape)
    y, x = (np.average(axis, weights=ink(finger)) + rng.normal(0, 30) for axis in (rows, columns))
    reach = np.clip((rng.uniform(50, 120) - np.hypot(rows - y, columns - x)) / rng.uniform(4, 30), 0, 1)
    trace, touch = rng.uniform(0.1, 0.35) * ink(stranger), reach * ink(finger)
    if kind == "blurred":
        touch = reach * np.minimum(1.6 * cv2.GaussianBlur(ink(finger), (0, 0), rng.uniform(2, 6)), 1)
    elif "smudged" in kind:
        touch = reach * rng.uniform(0.5, 0.9)
    grey = 250 - 235 * (1 - (1 - touch) * (1 - trace) if "through" in kind else np.maximum(touch, trace))
    if "shaded" in kind:
        grey *= np.linspace(rng.uniform(0.25, 0.6), 1, grey.shape[1])[:: rng.choice([-1, 1])]
    return np.asarray(np.clip(grey + rng.normal(0, 2, grey.shape), 0, 255), np.uint8)


def traces(folder: Path) -> None:
    """Each trial has another pair of images. It is scored against the very image that left the trace."""
    paths, fingers = labelled_fingers(folder)
    pairs = np.random.default_rng(1).permutation(np.argwhere(fingers[:, None] != fingers))[:TRIALS]

    images = [read_print(path).pixels for path in paths]
    clean = list(in_parallel(lambda pixels: Sample.of(Print(pixels)), images))

    def trial(kind: str, pair: Array) -> tuple[float, float]:
        finger, stranger = (images[place] for place in pair)
        try:
            probe = Sample.of(Print(over_a_trace(finger, stranger, kind, np.random.default_rng(pair)))).template
        except UnusablePrint:
            return 0, 0
        own, theirs = (MATCHER.score(probe, clean[place].template) for place in pair)
        return own, theirs

    for kind in TOUCHES:
        own, theirs = np.array(list(in_parallel(partial(trial, kind), pairs))).T
        print(f"{folder.name}, {kind}: of {len(pairs)}, {(theirs >= LOWEST_THRESHOLD).sum()} match the trace", end=" ")
        print(f"(at most {theirs.max():.0f}), and {(own >= LOWEST_THRESHOLD).sum()} the finger")


def desk(folder: Path) -> Counter[str]:
    """Four fingers in five are enrolled from their first impressions, and all the other impressions probe."""
    paths, fingers = labelled_fingers(folder)
    read = list(in_parallel(read_or_refuse, paths))
    touches = {finger: [read[place] for place in np.flatnonzero(fingers == finger)] for finger in np.unique(fingers)}
    counts: Counter[str] = Counter()
    with TemporaryDirectory() as scratch, Desk.create(Path(scratch, "registry"), "a long passphrase") as at:
        kept = []
        for finger in [finger for finger in touches if finger % 5]:
            given = [one for one in touches[finger][:ENROLLED] if isinstance(one, Sample)]
            try:
                done = at.enroll(str(finger), "", [FingerPrints(Finger.RIGHT_INDEX, given)], distinct_id=True)
            except FingerdeskError:
                counts["people turned away"] += 1
                continue
            counts["people marked"] += bool(done.person.poor_fingers)
            kept += [(one.template, finger) for one in done.enrolled]
        singly = Gallery.from_templates(dict(enumerate(one for one, _ in kept)), np.array([one for _, one in kept]))
        for finger, own in touches.items():
            probes, who = own[ENROLLED:] if finger % 5 else own, "mates" if finger % 5 else "strangers"
            counts[who] += len(probes)
            probes = [one for one in probes if isinstance(one, Sample)]
            for first, second in zip(probes, probes[1:] + probes[:1], strict=True):
                _, persons, scores = MATCHER.search(first.template, singly, len(touches))
                verdict = at.identify(first, visit=False)
                again = verdict if verdict.person else at.identify(second, visit=False)
                together = verdict if verdict.person else at.identify(second, after=verdict, visit=False)
                named = {
                    "one impression": set(persons[scores >= threshold(len(singly))]),
                    **{
                        how: {int(one.person.id)} if one.person else set()
                        for how, one in (("whole fingers", verdict), ("a second try", again), ("two touches", together))
                    },
                }
                counts.update(
                    f"{who} named {'rightly' if found == {finger} else 'WRONGLY'} by {how}"
                    for how, found in named.items()
                    if found
                )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["traces", "desk"])
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    if args.measure == "traces":
        for folder in args.folders:
            traces(folder)
    else:
        for what, count in sorted(sum(map(desk, args.folders), Counter()).items()):
            print(f"{what}: {count}")


if __name__ == "__main__":
    main()
