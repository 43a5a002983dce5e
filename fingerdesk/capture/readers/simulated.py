"""A reader for practice and the demo, touched by synthetic fingers."""

from queue import SimpleQueue
from threading import Event

from fingerdesk.capture.readers.reader import Press, Presses
from fingerdesk.language import tr
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

PRESSURES = 0.25, 0.6, 1.0, 1.0  # frame by frame, as a finger settles
FRAME_TIME = 0.07  # seconds
FIRST_TOUCH = 100  # the demo's people were enrolled with earlier ones


class SimulatedReader:
    key = "simulated"

    def __init__(self) -> None:
        self._waiting: SimpleQueue[int] = SimpleQueue()
        self._touch = FIRST_TOUCH

    @property
    def name(self) -> str:
        return tr("Simulated reader")

    def touch(self, finger: int) -> None:
        """Press the synthetic finger with this seed on the glass, and lift it."""
        self._waiting.put(finger)

    def presses(self, stop: Event) -> Presses:
        while not stop.is_set():
            yield self._press(stop)

    def _press(self, stop: Event) -> Press:
        while self._waiting.empty():
            if stop.wait(FRAME_TIME / 4):
                return
        finger = grow_finger(self._waiting.get())
        self._touch += 1
        for pressure in PRESSURES:
            yield press(finger, self._touch, pressure=pressure)
            if stop.wait(FRAME_TIME):
                return
