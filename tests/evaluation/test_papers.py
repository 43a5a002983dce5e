import cv2
import numpy as np
import pytest
from scipy import stats

from fingerdesk.evaluation.accuracy import evaluate
from fingerdesk.evaluation.papers import paired_t_test, paper_table
from fingerdesk.methods.roughsets import RoughSets
from tests.support import save_folder


@pytest.mark.parametrize("mean", [0.1, -1, 3])
def test_the_t_test_is_scipys(mean):
    differences = np.random.default_rng(0).normal(mean, 1, 12)
    assert paired_t_test(differences) == pytest.approx(tuple(stats.ttest_1samp(differences, 0)), rel=1e-4)


@pytest.mark.parametrize(
    ("paper", "rows", "last"), [("moments", 25, "k=3"), ("zernike", 24, "order 3"), ("roughsets", 13, "mean after")]
)
def test_each_table_has_its_rows_and_beats_chance(tmp_path, paper, rows, last):
    table = list(paper_table(paper, save_folder(tmp_path, [0, 2, 4], 5)))
    assert len(table) == rows
    assert table[-1][last] > 60


def test_writers_are_told_apart_whatever_the_colour_of_their_ink(tmp_path):
    rng = np.random.default_rng(0)
    for writer, corners in enumerate(rng.integers(10, 110, (4, 5, 2))):
        (tmp_path / f"writer{writer}").mkdir()
        for number in range(8):
            page = cv2.polylines(np.zeros((120, 120), np.uint8), [corners + rng.integers(-2, 3, (5, 2))], False, 255, 3)
            cv2.imwrite(str(tmp_path / f"writer{writer}" / f"{number}.png"), page if number < 5 else 255 - page)
    assert evaluate(tmp_path, RoughSets(), 5, handwriting=True).figures["vote"] > 80
