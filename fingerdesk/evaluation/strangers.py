"""Fingers that nobody has, to fill a gallery. Each is made from a real print's template, far sooner than from an image.

It is the print's mirror image, with every minutia moved to another place along the same flow. So it is as good or as
poor a print as its donor, and does not match the donor's other strangers.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.minutiae.codes import summary_of
from fingerdesk.methods.minutiae.descriptors import describe
from fingerdesk.methods.minutiae.field import HALF_TURN, NORMAL, STEP, locate
from fingerdesk.methods.minutiae.template import as_array, view
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel

SCATTER = 20.0  # px by which a minutia moves, in each direction
TRIES = 20  # to land on the skin
AT_ONCE = 100


def strangers(donors: Sequence[bytes], count: int) -> Iterator[Template]:
    """From these details in turn. The same arguments give the same fingers."""

    def some(first: int) -> list[Template]:
        made = []
        for number in range(first, min(first + AT_ONCE, count)):
            _remake(data := as_array(donors[number % len(donors)]), number)
            made.append(Template(summary_of(detail := data.tobytes()), detail))
        return made

    for made in in_parallel(some, range(0, count, AT_ONCE)):
        yield from made


@compiled
def _remake(data: Array, seed: int) -> None:
    np.random.seed(seed)  # numba's own, for this thread
    template = view(data)
    field, points, directions = template.field, template.points, template.directions
    _mirror(field, points, directions)
    for i in range(len(points)):
        row, column = locate(field, points[i])
        before = HALF_TURN[field[row, column, NORMAL]] if row >= 0 else 1j * directions[i]
        for _ in range(TRIES):
            point = points[i] + SCATTER * complex(np.random.randn(), np.random.randn())
            row, column = locate(field, point)
            if row >= 0:
                turn = HALF_TURN[field[row, column, NORMAL]] / before
                points[i], directions[i] = point, directions[i] * (turn if turn.real > 0 else -turn)
                break
    words = describe(points, directions, field)
    for word, i in np.ndindex(words.shape):
        template.words[word, i] = words[word, i]


@compiled
def _mirror(field: Array, points: Array, directions: Array) -> None:
    before = field.copy()
    for row, column, part in np.ndindex(field.shape):
        value = before[row, -1 - column, part]
        field[row, column, part] = (256 - value) & 255 if part == NORMAL else value
    for i in range(len(points)):
        points[i], directions[i] = STEP * field.shape[1] - 1 - points[i].conjugate(), -directions[i].conjugate()
