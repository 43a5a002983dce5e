"""Model-label the MINEX prints with the teachers in Cappelli's `pyfing`.

python -m training.label MINEX_FOLDER LABEL_FOLDER
"""

import argparse
import os
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

os.environ["KERAS_BACKEND"] = "torch"

import pyfing
import torch

LOWEST_CONFIDENCE = 0.15  # doubtful minutiae are kept, so that training can leave them unjudged


def minutiae_table(teacher: pyfing.Leader, image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Rows of x, y, direction, 1 for a bifurcation, confidence. pyfing's angles turn the other way."""
    rows = [(m.x, m.y, -m.direction, m.type == "B", m.quality) for m in teacher.run(image)]
    return np.array(rows, np.float32).reshape(-1, 5)


def label(paths: list[Path], out: Path) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    teacher = pyfing.Leader(pyfing.LeaderParameters(minutia_quality_threshold=LOWEST_CONFIDENCE))
    for path in paths:
        image = np.array(Image.open(path).convert("L"))
        mask = pyfing.fingerprint_segmentation(image)
        flow = pyfing.orientation_field_estimation(image, mask)
        period = pyfing.frequency_estimation(image, flow, mask)
        ridges = pyfing.fingerprint_enhancement(image, flow, period, mask)
        np.savez(
            out / path.stem,
            image=image,
            mask=mask,
            flow=-flow,
            period=period,
            ridges=ridges,
            minutiae=minutiae_table(teacher, image),
            ridge_minutiae=minutiae_table(teacher, np.where(mask > 0, 255 - ridges, 255)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    parser.add_argument("labels", type=Path)
    args = parser.parse_args()
    args.labels.mkdir(parents=True, exist_ok=True)
    paths = sorted(args.prints.glob("*.png"))
    workers = os.cpu_count() or 1
    with Pool(workers) as pool:
        pool.map(partial(label, out=args.labels), [paths[i::workers] for i in range(workers)])


if __name__ == "__main__":
    main()
