"""Measures verdicts on real prints: strangers named, mates identified, quality, and the shortlist's losses.

python -m scripts.verdicts PRINTS_FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from fingerdesk.evaluation.accuracy import analysis_of, first_of_each, labelled_fingers
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.minutiae.scale import threshold
from fingerdesk.methods.vote import vote
from fingerdesk.model.prints import Array, Pixels
from fingerdesk.model.verdict import Ground, decide
from fingerdesk.runtime import in_parallel, no_progress
from training.samples import Labelled, Treatment, a_part, as_it_is, mirrored, real


def gallery_of(parts: Sequence[Labelled]) -> Gallery:
    """The first part's fingers keep their numbers."""
    persons = np.concatenate([part.fingers + 10_000 * place for place, part in enumerate(parts)])
    templates = [template for part in parts for template in part.templates]
    return Gallery.from_templates({key: template for key, template in enumerate(templates) if template.detail}, persons)


def enrolled(labelled: Labelled) -> Labelled:
    return labelled.only(first_of_each(labelled.fingers, 3))


def named(probe: Template, gallery: Gallery, least: float) -> int | None:
    nearest = vote(*MATCHER.search(probe, gallery), 2).candidates if probe.detail else []
    return (
        nearest[0].person if decide([candidate.score for candidate in nearest], least, 0) is Ground.ONE_MATCH else None
    )


def strangers(sets: dict[str, Labelled], mirrors: dict[str, Labelled], parts: dict[str, Labelled]) -> None:
    """Each print searches galleries without its finger: its own set's first, then mirror images and MINEX."""
    rng, others = np.random.default_rng(0), [enrolled(sets["minex"]), *map(enrolled, mirrors.values())]
    for kind, probes in ("whole prints", sets), ("parts of prints", parts):
        for size in 10, 100, None:
            margins, fingers = [], 0
            for name in probes.keys() - {"minex"}:
                for finger in np.unique(sets[name].fingers):
                    own = enrolled(sets[name].only(sets[name].fingers != finger))
                    gallery = gallery_of(
                        [
                            own,
                            enrolled(mirrors[name]),
                            *(o for o in others if o.templates[0] is not mirrors[name].templates[0]),
                        ]
                    )
                    everyone = list(dict.fromkeys([*rng.permutation(np.unique(own.fingers)), *gallery.persons]))
                    gallery.remove(everyone[size:] if size else [])
                    fingers = max(fingers, len(set(gallery.persons)))
                    usable = [t for t in probes[name].only(probes[name].fingers == finger).templates if t.detail]
                    margins += in_parallel(
                        lambda t, g=gallery: MATCHER.search(t, g).scores.max() - threshold(len(g)), usable
                    )
            wrong, doubtful = sum(margin >= 0 for margin in margins), sum(margin >= -10 for margin in margins)
            print(
                f"strangers, {kind}, {fingers} fingers: {wrong} named and {doubtful} doubtful of {len(margins)};",
                end=" ",
            )
            print(f"the highest score was {max(margins):+.1f} from the threshold")


def identified(sets: dict[str, Labelled], extra: Sequence[Labelled]) -> None:
    """With the threshold for 3,000 impressions, in a set's own gallery and then among the distractors."""
    least, rows = threshold(3000), []
    for name in sorted(sets.keys() - {"minex"}):
        own, probes = enrolled(sets[name]), sets[name].only(~first_of_each(sets[name].fingers, 3))
        crowd = gallery_of([own, *extra])

        def outcome(place: int, own: Labelled = own, probes: Labelled = probes, crowd: Gallery = crowd) -> list[bool]:
            probe, finger = probes.templates[place], probes.fingers[place]
            unlisted = max(MATCHER.score(probe, mate) for mate in own.only(own.fingers == finger).templates) >= least
            found = named(probe, crowd, least)
            return [unlisted, found == finger, found not in (finger, None)]

        rows.append(np.array(list(in_parallel(outcome, range(len(probes.fingers))))))
        print(
            f"{name}: {rows[-1].sum(axis=0)} of {len(rows[-1])} match a mate / are named among {len(crowd)} / wrongly"
        )
    for title, outcomes in ("crossmatch", rows[0]), ("FVC", np.vstack(rows[1:])), ("all", np.vstack(rows)):
        print(f"{title}: {np.round(100 * outcomes.mean(axis=0), 2)} per cent")


def quality(root: Path, sets: dict[str, Labelled]) -> None:
    """Over all the live sets together, with one cut on quality."""
    qualities, pairs = [], []
    for name in sorted(sets.keys() - {"minex"}):
        own = np.array([a.quality if a else 0 for a in in_parallel(analysis_of, labelled_fingers(root / name)[0])])
        scores, (first, second) = MATCHER.score_pairs(sets[name].templates, no_progress), np.triu_indices(len(own), 1)
        scores, mated = scores[first, second], sets[name].fingers[first] == sets[name].fingers[second]
        lenient = np.quantile(scores[~mated], 0.999, method="higher")
        pairs.append(
            np.column_stack([np.minimum(own[first], own[second]), scores <= lenient, scores < threshold(1)])[mated]
        )
        qualities.append(own)
    cut = np.quantile(np.concatenate(qualities), 0.05, method="lower")
    worse, *missed = np.vstack(pairs).T
    for title, misses in zip(("at 0.1% false matches", "at the lowest threshold"), missed, strict=True):
        print(
            f"refusing quality under {cut} removes {misses[worse < cut].sum()} of {misses.sum()} mates missed {title}"
        )


def warped(seed: int) -> Treatment:
    def treat(pixels: Pixels, rng: Generator) -> Template:
        rng = np.random.default_rng([seed, rng.integers(2**31)])
        y, x = np.indices(pixels.shape, np.float32)
        bend: Array = cv2.resize(
            rng.normal(0, 7, (4, 4, 2)).astype(np.float32), pixels.shape[::-1], interpolation=cv2.INTER_CUBIC
        )
        return mirrored(
            cv2.remap(pixels, x + bend[..., 0], y + bend[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE),
            rng,
        )

    return treat


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    root = parser.parse_args().prints
    folders = sorted(path for path in root.iterdir() if path.is_dir())
    sets, mirrors, parts = (
        {folder.name: real(folder, treat) for folder in folders} for treat in (as_it_is, mirrored, a_part)
    )
    quality(root, sets)
    strangers(sets, mirrors, parts)
    identified(
        sets,
        [sets["minex"], *mirrors.values(), *(real(folder, warped(seed)) for seed in range(5) for folder in folders)],
    )


if __name__ == "__main__":
    main()
