import numpy as np
import pytest

from fingerdesk import FingerdeskError, Print
from fingerdesk.capture.readers.geometry import Geometry


def test_a_picture_is_turned_clockwise_then_stretched():
    picture = np.zeros((100, 200), np.uint8)
    picture[:10, :10] = 255
    corrected = Geometry(1, across=1.5).apply(Print(picture)).pixels
    assert (corrected.shape, corrected[2, -3]) == ((200, 150), 255)


def test_calibration_makes_a_line_its_true_length():
    geometry = Geometry().calibrated(400, 25.4).calibrated(30 - 250j, 10)
    assert geometry.across == pytest.approx(1.25)
    assert abs(30 + 250j * geometry.down) == pytest.approx(10 / 25.4 * 500)
    with pytest.raises(FingerdeskError, match="too far"):
        geometry.calibrated(10, 25)
