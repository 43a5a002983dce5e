"""One method's templates of the enrolled impressions, held for searching."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fingerdesk.methods.upright import Upright
from fingerdesk.model.prints import Array

Model = TypeVar("Model")

AT_ONCE = 200  # entries


class Template(NamedTuple):
    summary: bytes  # of one size for a method; all are held in memory
    detail: bytes = b""  # fetched only for the few impressions that a search looks at closely
    upright: Upright | None = None  # never stored; a probe is tried from it in other poses


class Entry(NamedTuple):
    impression: int  # keys, as the registry gives them
    person: int
    summary: bytes


class Gallery:
    def __init__(self, fetch_details: Callable[[Sequence[int]], list[bytes]]) -> None:
        self._fetch_details = fetch_details
        self._keys = np.empty((0, 2), np.int64)
        self._summaries = bytearray()  # grows in place
        self._size = 0
        self._fitted: dict[object, Any] = {}

    def __len__(self) -> int:
        return self._size

    @property
    def impressions(self) -> Array:
        return self._keys[: self._size, 0]

    @property
    def persons(self) -> Array:
        return self._keys[: self._size, 1]

    def summaries(self, kind: np.typing.DTypeLike) -> Array:
        """A row an impression. This is a view: let go of it before the gallery changes."""
        return np.frombuffer(self._summaries, kind).reshape(self._size, -1)

    def details(self, rows: Array) -> list[bytes]:
        return self._fetch_details(self.impressions[rows].tolist())

    def fitted(self, method: object, fit: Callable[[], Model]) -> Model:
        """A method's model of the contents, kept until they change. It must hold no view of the summaries."""
        if method not in self._fitted:
            self._fitted = {method: fit()}
        model: Model = self._fitted[method]
        return model

    def add(self, entries: Iterable[tuple[int, int, bytes]]) -> None:
        remaining = iter(entries)
        while batch := list(islice(remaining, AT_ONCE)):
            impressions, persons, summaries = zip(*batch, strict=True)
            if (size := self._size + len(batch)) > len(self._keys):
                self._keys = np.resize(self._keys, (size + size // 8 + 64, 2))
            self._keys[self._size : size] = np.array([impressions, persons], np.int64).T
            self._summaries += b"".join(summaries)
            self._size = size
            self._fitted.clear()

    def replace(self, summaries: Mapping[int, bytes]) -> None:
        """By impression. Those that are not here are passed over."""
        for row in np.flatnonzero(np.isin(self.impressions, list(summaries))):
            self.summaries(np.uint8)[row] = np.frombuffer(summaries[self.impressions[row]], np.uint8)
        self._fitted.clear()

    def remove(self, persons: Sequence[int]) -> None:
        """The last rows move into the gaps."""
        for row in np.flatnonzero(np.isin(self.persons, persons))[::-1]:
            width = len(self._summaries) // self._size
            self._size -= 1
            self._keys[row] = self._keys[self._size]
            self._summaries[row * width : (row + 1) * width] = self._summaries[-width:]
            del self._summaries[-width:]
        self._fitted.clear()

    def of_person(self, person: int) -> "Gallery":
        return self.only(self.persons == person)

    def only(self, chosen: Array) -> "Gallery":
        """`chosen` is true for the rows to keep."""
        part = Gallery(self._fetch_details)
        if chosen.any():
            part._keys, part._summaries = self._keys[: self._size][chosen], bytearray(self.summaries(np.uint8)[chosen])
            part._size = len(part._keys)
        return part

    @classmethod
    def from_templates(cls, templates: Mapping[int, Template], persons: Array) -> "Gallery":
        """A gallery without a registry; `persons` is indexed by the templates' keys."""
        gallery = cls(lambda keys: [templates[key].detail for key in keys])
        gallery.add(Entry(key, persons[key], template.summary) for key, template in templates.items())
        return gallery
