"""A webcam's pictures."""

from collections.abc import Generator

import cv2
import numpy as np

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Array


def camera_frames(number: int) -> Generator[Array, None, None]:
    """In RGB, for as long as they are taken. Closing the iterator switches the camera off."""
    camera = cv2.VideoCapture(number)
    try:
        while camera.isOpened() and (read := camera.read())[0]:
            yield np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB))
    finally:
        camera.release()
    words = tr("The camera gives no picture. Check that it is connected, and that no other program is using it.")
    raise FingerdeskError("no-camera", words)
