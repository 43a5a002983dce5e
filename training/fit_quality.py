"""Fit quality to the chance that a print, clean or worn, matches a clean impression of its finger.

python -m training.fit_quality resources/quality.json FOLDER...
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.random import Generator

from fingerdesk.analysis import analyse
from fingerdesk.analysis.quality import merits
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.minutiae.scale import threshold
from fingerdesk.model.prints import Array, Pixels, Print
from training.logistic import fit_logistic
from training.samples import real, worn

GALLERY = 3000  # impressions, for the threshold


def with_merits(pixels: Pixels, _: Generator) -> Template:
    """They stand in for the summary."""
    analysis = analyse(Print(pixels))
    return Template(merits(analysis.maps, analysis.mask, analysis.minutiae).tobytes(), MATCHER.extract(analysis).detail)


def attempts(folder: Path) -> Array:
    """For each print and each other impression of its finger: the print's merits, and 1 if the two match."""
    clean = real(folder, with_merits)
    return np.array(
        [
            [*np.frombuffer(probe.summary)[:-1], MATCHER.score(probe, clean.templates[mate]) >= threshold(GALLERY)]
            for probes in (clean, real(folder, worn(0, with_merits)))
            for place, probe in enumerate(probes.templates)
            for mate in np.flatnonzero(clean.fingers == clean.fingers[place])
            if probe.detail and mate != place
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    rows = np.vstack([attempts(folder) for folder in args.folders])
    args.out.write_text(json.dumps(fit_logistic(rows[:, :-1], rows[:, -1]).round(4).tolist()) + "\n")


if __name__ == "__main__":
    main()
