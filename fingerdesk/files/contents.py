"""What a file holds, known by its content: images, templates, or several of either."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fingerdesk.files import finger_images
from fingerdesk.files.embedded import PLAIN_THUMBS, Embedded, raw_to_file, why_not_a_finger
from fingerdesk.files.images import ENDINGS as IMAGE_ENDINGS
from fingerdesk.files.images import Scan, decode_scan, read_file
from fingerdesk.files.minutiae import view
from fingerdesk.files.minutiae.reading import decode_template
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.xyt import decode_xyt, is_xyt
from fingerdesk.files.transactions import decode_transaction, is_transaction
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Finger

ENDINGS = IMAGE_ENDINGS | {".an2", ".an2k", ".ansi", ".eft", ".fir", ".fmr", ".iso", ".ist", ".raw", ".xyt"}
NO_FINGER = translatable("The file holds no single finger.")
NO_IMAGE = translatable("This is a template from another system. It has minutiae, but no image.")


class ReadOptions(NamedTuple):
    """What the operator knows better than the files do."""

    dpi: float | None = None
    raw_size: tuple[int, int] | None = None  # width and height, for a file that is only that many grey bytes


AS_FOUND = ReadOptions()


class Part(NamedTuple):
    name: str  # its place in a file of several
    finger: Finger
    decode: Callable[[], Scan | MinutiaeView]


class Contents(NamedTuple):
    parts: list[Part]
    skipped: dict[str, str]  # what is not one finger, and why
    id: str = ""
    name: str = ""


def holds_record(path: Path) -> bool:
    """Whether it is a standard's record of a person's fingers, rather than a plain image or a roster."""
    with path.open("rb") as file:
        start = file.read(200)
    return start.startswith((view.MAGIC, finger_images.MAGIC)) or is_transaction(start) or is_xyt(start)


def read_contents(path: Path, read_options: ReadOptions = AS_FOUND) -> Contents:
    return decode_contents(read_file(path), read_options)


def decode_contents(data: bytes, read_options: ReadOptions = AS_FOUND) -> Contents:
    if read_options.raw_size and len(data) == read_options.raw_size[0] * read_options.raw_size[1]:
        data = raw_to_file(data, *read_options.raw_size)
    if data.startswith(view.MAGIC):
        return _of_views(decode_template(data, read_options.dpi))
    if is_xyt(data):
        return _of_views([decode_xyt(data, read_options.dpi)])
    if data.startswith(finger_images.MAGIC):
        return _of_images(finger_images.finger_images(data))
    if is_transaction(data):
        person_id, name, images = decode_transaction(data)
        return _of_images(images)._replace(id=person_id, name=name)
    return Contents([Part("", Finger.UNKNOWN, partial(decode_scan, data))], {})


def only_part(contents: Contents) -> Part:
    """A file of several fingers is never silently reduced to one."""
    if len(contents.parts) > 1:
        raise UnusablePrint(
            "several-prints",
            tr("The file holds {0} prints. Import it, or convert one of them by its number.").format(
                len(contents.parts)
            ),
        )
    if not contents.parts:
        raise UnusablePrint("no-finger", " ".join([tr(NO_FINGER), *dict.fromkeys(contents.skipped.values())]))
    return contents.parts[0]


def _of_views(views: list[MinutiaeView]) -> Contents:
    named = {f"view {number}": one for number, one in enumerate(views, 1)}
    skipped = {name: why for name, one in named.items() if (why := why_not_a_finger(one.position))}
    return Contents(
        [
            Part(name, _finger(one.position), partial(_itself, one))
            for name, one in named.items()
            if name not in skipped
        ],
        skipped,
    )


def _of_images(images: list[Embedded]) -> Contents:
    parts = [Part(i.name, _finger(i.position), partial(decode_scan, i.data, i.dpi)) for i in images if not i.skipped]
    return Contents(parts, {image.name: image.skipped for image in images if image.skipped})


def _finger(position: int) -> Finger:
    return Finger(PLAIN_THUMBS.get(position, position))


def _itself(one: MinutiaeView) -> MinutiaeView:
    return one
