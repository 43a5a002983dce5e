"""What a method of recognition must offer."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from fingerdesk.analysis import Analysis
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.vote import Ranking
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress


class Stage(NamedTuple):
    """One step of a method, for the inspector."""

    title: str
    picture: Array  # 8-bit grey or RGBA
    notes: Sequence[str] = ()
    person: int | None = None  # whom it is about
    frame: Frame | None = None  # None for a chart


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Templates are comparable only within a version, so it names every setting that shapes them."""

    def extract(self, analysis: Analysis) -> Template: ...

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """The k nearest persons in a gallery that is not empty, and their votes."""

    def score_claim(self, probe: Template, gallery: Gallery, person: int) -> float:
        """The score of one person in the gallery."""

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        """A symmetric matrix of scores, higher for more alike."""

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        """What the method sees, step by step. `gallery` is called only if a step depends on it."""


def titled(method: Method) -> str:
    """Its name, with the settings that are not the defaults."""
    defaults = vars(type(method)())
    changed = [f"{name}={value}".lower() for name, value in vars(method).items() if value != defaults[name]]
    return f"{method.name} ({', '.join(changed)})" if changed else method.name


def configured(method: Method, settings: Mapping[str, str]) -> Method:
    """A method's settings are its dataclass fields. Raises `ValueError` for an unknown one or a bad value."""
    current = dict(vars(method))
    for name, text in settings.items():
        if name not in current:
            raise ValueError(tr("The settings of {0} are: {1}.").format(method.name, ", ".join(current) or tr("none")))
        if isinstance(current[name], bool) and text not in ("true", "false"):
            raise ValueError(tr("{0} is true or false.").format(name))
        current[name] = text == "true" if isinstance(current[name], bool) else type(current[name])(text)
    return type(method)(**current) if settings else method
