"""`roughsets`: zone features, per-person discretization and rough-set rules (Leng and Shamsuddin)."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.language import tr
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.nearest import ScoresEveryone
from fingerdesk.methods.pictures import grey, gridded
from fingerdesk.methods.roughsets.explaining import explain
from fingerdesk.methods.roughsets.reducers import REDUCERS
from fingerdesk.methods.roughsets.rules import RuleBook
from fingerdesk.methods.roughsets.zones import outline, zone_features
from fingerdesk.methods.upright import stand_up, upright_frame
from fingerdesk.methods.vote import Ranking, tally
from fingerdesk.model.prints import Array

SIDE = 192  # px round the core
TRIED = 200  # samples that agree most with a probe; only their rules are tried


@dataclass(frozen=True)
class RoughSets(ScoresEveryone):
    reducer: str = "exhaustive"
    discretized: bool = True
    name = "roughsets"
    version = f"{name} {ANALYSIS_VERSION}.2"

    def __post_init__(self) -> None:
        if self.reducer not in REDUCERS:
            raise ValueError(tr("reducer is one of {0}.").format(", ".join(REDUCERS)))

    def extract(self, analysis: Analysis) -> Template:
        return self.template_of(zone_features(*_upright_ridges(analysis)))

    @staticmethod
    def template_of(features: Array) -> Template:
        return Template(features.astype("<f8").tobytes())

    def _book(self, gallery: Gallery) -> RuleBook:
        samples, persons = gallery.summaries("<f8"), gallery.persons
        return gallery.fitted(
            self, lambda: RuleBook.fit(samples.copy(), persons.copy(), REDUCERS[self.reducer], self.discretized)
        )

    def _poll(self, probe: Template, gallery: Gallery) -> tuple[Array, Counter[int]]:
        """Each impression's score is its person's votes, plus a fraction for its own nearness that breaks ties."""
        book, features = self._book(gallery), np.frombuffer(probe.summary, "<f8")
        agreement, nearness = book.agreement(features), 1 / (2 + np.abs(book.samples - features).mean(axis=1))
        votes: Counter[int] = Counter()
        for row in np.argsort(-(np.bitwise_count(agreement) + nearness))[:TRIED].tolist():
            votes[int(book.persons[row])] += len(book.fired(row, agreement[row]))
        return np.array([votes[person] for person in book.persons.tolist()]) + nearness, votes

    def scores(self, probe: Template, gallery: Gallery) -> Array:
        return self._poll(probe, gallery)[0]

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """Every rule that fires is a vote."""
        scores, votes = self._poll(probe, gallery)
        return tally(gallery.impressions, gallery.persons, scores, k, votes)

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        ink, seen = _upright_ridges(analysis)
        features = zone_features(ink, seen)
        values = tr("Zones, row by row: {0}").format(", ".join(f"{value:.1f}" for value in features))
        zones = gridded(grey(outline(ink), 1, 0), 3)
        stages = [
            Stage(tr("Upright ridges"), grey(~ink), frame=upright_frame(analysis, SIDE, SIDE)),
            Stage(tr("Their outline, in zones"), zones, [values], frame=upright_frame(analysis, SIDE, len(zones))),
        ]
        if len(enrolled := gallery()):
            best = enrolled.persons[self.scores(self.template_of(features), enrolled).argmax()]
            stages += explain(self._book(enrolled), int(best), features)
        return stages


def _upright_ridges(analysis: Analysis) -> tuple[Array, Array]:
    pose = analysis.core, analysis.pose.turn, SIDE, SIDE
    seen = stand_up(analysis.mask.astype(np.float32), *pose, CELL) > 0.5
    return (stand_up(analysis.maps.ridges, *pose, CELL / 2) > 0) & seen, seen
