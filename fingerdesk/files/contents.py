"""What a file holds, known by its content: images, templates, or several of either."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fingerdesk.files import finger_images
from fingerdesk.files.embedded import ROLLED, Embedded
from fingerdesk.files.encoded import unwrapped
from fingerdesk.files.images import ENDINGS as IMAGE_ENDINGS
from fingerdesk.files.images import Scan, decode_scan, is_image, read_file
from fingerdesk.files.minutiae import view
from fingerdesk.files.minutiae.reading import decode_template
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.xyt import decode_xyt, is_xyt
from fingerdesk.files.positions import SLAPS, Slap, finger_at, why_not_a_finger
from fingerdesk.files.proprietary import maker_of
from fingerdesk.files.raw import dump_to_file
from fingerdesk.files.transactions import decode_transaction, is_transaction
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Finger

RECORD_ENDINGS = {".an2", ".an2k", ".ansi", ".eft", ".fir", ".fmr", ".iso", ".ist", ".xyt"}
ENDINGS = IMAGE_ENDINGS | RECORD_ENDINGS | {".b64", ".base64", ".raw"}
HEAD = 16_000_000  # bytes that are enough to tell what a file holds
NO_FINGER = translatable("The file holds no single finger.")
NO_IMAGE = translatable("This is a template from another system. It has minutiae, but no image.")


class ReadOptions(NamedTuple):
    """What the operator knows better than the files do."""

    dpi: float | None = None
    raw_size: tuple[int, int] | None = None  # width and height, for a file that is only grey pixels


AS_FOUND = ReadOptions()


@dataclass(frozen=True)
class Upload:
    """A file that is only in memory."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


File = str | Path | Upload


class Part(NamedTuple):
    name: str  # its place in a file of several
    finger: Finger
    decode: Callable[[], Scan | MinutiaeView]
    rolled: bool = False
    slap: Slap | None = None
    absent: frozenset[int] = frozenset()  # the fingers that a slap is known to lack


class Contents(NamedTuple):
    parts: list[Part]  # of one finger each, as far as the file says
    slaps: list[Part]
    skipped: dict[str, str]  # what is neither, and why
    id: str = ""
    name: str = ""


def holds_prints(data: bytes) -> bool:
    """Whether it is an image, a template or a record of either, rather than a table or other text."""
    return _is_record(data) or _is_record(data := unwrapped(data)) or is_image(data) or bool(maker_of(data))


def file_holds_prints(path: Path) -> bool:
    with path.open("rb") as file:
        return holds_prints(file.read(HEAD))


def _is_record(data: bytes) -> bool:
    return data.startswith((view.MAGIC, finger_images.MAGIC)) or is_transaction(data) or is_xyt(data)


def read_contents(file: File, read_options: ReadOptions = AS_FOUND) -> Contents:
    return decode_contents(file.data if isinstance(file, Upload) else read_file(Path(file)), read_options)


def decode_contents(data: bytes, read_options: ReadOptions = AS_FOUND) -> Contents:
    size = read_options.raw_size
    if not (size and len(data) == size[0] * size[1]) and not _is_record(data):
        data = unwrapped(data)
    if size and data and (len(data) == size[0] * size[1] or not holds_prints(data)):
        data = dump_to_file(data, *size)
    if data.startswith(view.MAGIC):
        return _of_views(decode_template(data, read_options.dpi))
    if is_xyt(data):
        return _of_views([decode_xyt(data, read_options.dpi)])
    if data.startswith(finger_images.MAGIC):
        return _of_images(finger_images.finger_images(data))
    if is_transaction(data):
        person_id, name, images = decode_transaction(data)
        return _of_images(images)._replace(id=person_id, name=name)
    return Contents([Part("", Finger.UNKNOWN, partial(decode_scan, data))], [], {})


def only_part(contents: Contents) -> Part:
    """A file of several fingers is never silently reduced to one."""
    if len(contents.parts) > 1:
        raise UnusablePrint(
            "several-prints",
            tr("The file holds {0} prints. Import it, or convert one of them by its number.").format(
                len(contents.parts)
            ),
        )
    if not contents.parts and contents.slaps:
        raise UnusablePrint("several-prints", tr("The file holds a slap, of several fingers at once. Import it."))
    if not contents.parts:
        raise UnusablePrint("no-finger", " ".join([tr(NO_FINGER), *dict.fromkeys(contents.skipped.values())]))
    return contents.parts[0]


def _of_views(views: list[MinutiaeView]) -> Contents:
    named = {tr("view {0}").format(number): one for number, one in enumerate(views, 1)}
    skipped = {name: why for name, one in named.items() if (why := why_not_a_finger(one.position))}
    return Contents(
        [
            Part(name, finger_at(one.position), partial(_itself, one))
            for name, one in named.items()
            if name not in skipped
        ],
        [],
        skipped,
    )


def _of_images(images: list[Embedded]) -> Contents:
    def part(image: Embedded) -> Part:
        decode, slap = partial(decode_scan, image.data, image.dpi), SLAPS.get(image.position)
        return Part(image.name, finger_at(image.position), decode, image.impression in ROLLED, slap, image.absent)

    parts = [part(image) for image in images if not image.skipped]
    skipped = {image.name: image.skipped for image in images if image.skipped}
    return Contents([one for one in parts if not one.slap], [one for one in parts if one.slap], skipped)


def _itself(one: MinutiaeView) -> MinutiaeView:
    return one
