"""Takes the best frame of each press on a reader."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from threading import Event, Timer

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.analysis.traces import TRACE_ON_GLASS
from fingerdesk.capture.readers.reader import EmptyGlass, Press, Reader, ReaderError
from fingerdesk.capture.traces import Glass
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Print

AMPLE_QUALITY = 75  # taken at once
GAIN = 3  # of quality over the best frame so far, below which the finger has settled
PATIENCE = 20  # frames, about three seconds; then the best is taken, however poor


@dataclass(frozen=True)
class Ready:
    """The glass is free."""


@dataclass(frozen=True)
class Preview:
    print: Print
    quality: int
    advice: Advice


@dataclass(frozen=True)
class Taken:
    sample: Sample
    advice: Advice


@dataclass(frozen=True)
class Missed:
    """The press gave no usable frame."""

    refusal: Refusal


CaptureEvent = Ready | Preview | Taken | Missed


def capture(reader: Reader, stop: Event, glass: Glass | None = None) -> Generator[CaptureEvent, None, None]:
    """Each press gives previews, then one `Taken` or `Missed`. The finger must lift before the next."""
    glass = glass or Glass()
    with closing(reader.presses(stop)) as presses:
        for press in presses:
            yield Ready()
            yield from _best_frame(press, reader, glass, stop)


def capture_one(reader: Reader, seconds: float, tell: Callable[[str], object]) -> Sample:
    """The first usable press. `tell` hears what the person at the reader should do."""
    stop, told = Event(), ""
    timer = Timer(seconds, stop.set)
    timer.start()
    try:
        with closing(capture(reader, stop)) as events:
            for event in events:
                match event:
                    case Taken(sample):
                        return sample
                    case Preview(advice=advice):
                        words = str(advice)
                    case Missed(refusal):
                        words = refusal.reason
                    case Ready():
                        words = tr("{0}: waiting for a finger.").format(reader.name)
                if words != told:
                    tell(told := words)
    finally:
        timer.cancel()
    raise ReaderError("capture-timeout", tr("No print was taken within {0:g} seconds.").format(seconds))


def _touch_frames(press: Press, glass: Glass) -> Iterator[Print]:
    for frame in press:
        if isinstance(frame, EmptyGlass):
            glass.empty = frame.print.pixels
        else:
            yield frame


def _best_frame(press: Press, reader: Reader, glass: Glass, stop: Event) -> Iterator[CaptureEvent]:
    source = reader.name
    best: Analysis | None = None
    best_advice = Advice.PRESS_HARDER
    refusal = Refusal(source, "lifted-too-soon", tr("The finger was lifted too soon. Hold it still on the glass."))
    try:
        for frame in islice(_touch_frames(press, glass), PATIENCE):
            try:
                analysis = analyse(frame)
            except UnusablePrint as error:
                refusal = Refusal.of(source, error)
                yield Preview(frame, 0, Advice.PRESS_HARDER)
                continue
            if glass.shows_trace(analysis):
                refusal = Refusal(source, "trace-on-glass", tr(TRACE_ON_GLASS))
                yield Preview(frame, 0, Advice.CLEAN_GLASS)
                continue
            quality, advice = analysis.quality, advise(analysis)
            yield Preview(frame, quality, advice)
            settled = best is not None and quality < best.quality + GAIN
            if best is None or quality > best.quality:
                best, best_advice = analysis, advice
            if advice is Advice.GOOD and (settled or quality >= AMPLE_QUALITY):
                break
    except UnusablePrint as error:
        refusal = Refusal.of(source, error)
    if best:
        glass.touched.append(best.print.pixels)
    if not stop.is_set():
        yield Taken(Sample.of_analysis(best, source, reader.key), best_advice) if best else Missed(refusal)
