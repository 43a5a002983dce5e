"""Times extraction and search. Every figure is a median."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from fingerdesk import runtime
from fingerdesk.analysis import analyse
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation import nbis
from fingerdesk.evaluation.strangers import strangers
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.images import encode_image
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Entry, Gallery, Template
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import Print
from fingerdesk.runtime import Item, Progress, no_progress, with_progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

PRINTS = 60
SEARCHES = 15
STRANGERS = 10_000


def benchmark(size: int, folder: Path | None = None, progress: Progress = no_progress) -> dict[str, float]:
    """`extract_ms` and `search_ms` are on one core. A search is the shortlist and the full comparisons together."""
    prints = list(_prints(folder))
    if len(prints) < 2:
        raise FingerdeskError("too-few-prints", tr("{0} holds fewer than two usable prints.").format(folder))
    templates = [_extract(print_) for print_ in with_progress(prints, len(prints), progress)]
    gallery = large_gallery(templates, size)

    def search(probe: Template) -> object:
        return MATCHER.search(probe, gallery)

    search(templates[0])
    with runtime.one_core():
        times = {
            "gallery": size,
            "extract_ms": _median_ms(_extract, prints),
            "search_ms": _median_ms(search, templates[:SEARCHES]),
        }
    times |= {
        "search_us_per_template": 1000 * times["search_ms"] / size,
        "search_all_cores_ms": _median_ms(search, templates[:SEARCHES]),
    }
    return times | (_beside_nbis(prints, times) if nbis.is_installed() else {})


def large_gallery(templates: Sequence[Template], size: int) -> Gallery:
    """The templates themselves, and then strangers made from them, who repeat. For timing only."""
    pool = [*templates, *strangers([template.detail for template in templates], min(size, STRANGERS))]

    def template(key: int) -> Template:
        return pool[key if key < len(pool) else len(templates) + key % STRANGERS]

    gallery = Gallery(lambda keys: [template(key).detail for key in keys])
    gallery.add(Entry(key, key // 3, template(key).summary) for key in range(size))
    return gallery


def _prints(folder: Path | None) -> Iterator[Print]:
    if folder is None:
        yield from (press(grow_finger(seed), 0) for seed in range(PRINTS))
        return
    images = labelled_images(folder)
    for image in images[:: -(-len(images) // PRINTS)]:
        with suppress(UnusablePrint):
            yield analyse(read_print(image.path)).print


def _extract(print_: Print) -> Template:
    return MATCHER.extract(analyse(print_))


def _beside_nbis(prints: list[Print], ours: dict[str, float]) -> dict[str, float]:
    """NBIS takes only files, so it is given uncompressed ones."""
    files = [encode_image(print_.pixels, ".bmp") for print_ in prints]
    extract, pairs = _median_ms(nbis.extract, files), list(pairwise(map(nbis.extract, files)))
    compare = 1000 * _median_ms(lambda pair: pair[0].compare(pair[1]), pairs)
    return {
        "nbis_extract_ms": extract,
        "nbis_compare_us": compare,
        "extract_share_of_nbis": ours["extract_ms"] / extract,
        "search_times_faster_than_nbis": compare / ours["search_us_per_template"],
    }


def _median_ms(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    def timed(item: Item) -> float:
        started = perf_counter()
        work(item)
        return 1000 * (perf_counter() - started)

    return median(map(timed, items))
