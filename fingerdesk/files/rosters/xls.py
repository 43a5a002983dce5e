"""The number formats of an old Excel file, which calamine leaves out. See Microsoft's [MS-CFB] and [MS-XLS]."""

import struct
from collections.abc import Iterator, Sequence

BOF, END, SHEET, FORMAT, STYLE = 0x809, 0x0A, 0x85, 0x41E, 0xE0  # record types
NUMBERS, SEVERAL_NUMBERS = {0x203, 0x27E, 0x06}, 0xBD
OTHER_CELLS, LAST_COLUMN = {0xFD, 0x204, 0x205}, 255
SMALL_STREAM, SMALL_SECTOR = 4096, 64  # bytes


def cell_formats(data: bytes) -> dict[tuple[int, int, int], str]:
    """By sheet, row and column, of the numbers that have a format of the author's own."""
    stream, texts, styles, found = _workbook_stream(data), {}, [], {}
    starts: list[int] = []
    for kind, body in _records(stream, 0):
        if kind == SHEET:
            starts.append(_numbers("I", body[:4])[0])
        elif kind == FORMAT:
            texts[_numbers("H", body[:2])[0]] = body[5:].decode("utf-16-le" if body[4] & 1 else "latin-1")
        elif kind == STYLE:
            styles.append(_numbers("H", body[2:4])[0])
    for sheet, start in enumerate(starts):
        for kind, body in _records(stream, start):
            if kind in NUMBERS | OTHER_CELLS | {SEVERAL_NUMBERS} and _numbers("H", body[2:4])[0] > LAST_COLUMN:
                raise ValueError(kind)  # calamine would ask for memory for every cell up to there
            if kind in NUMBERS or kind == SEVERAL_NUMBERS:
                row, first, *rest = _numbers("H", body)
                for column, style in enumerate(rest[:-1:3] if kind == SEVERAL_NUMBERS else rest[:1], first):
                    if text := texts.get(styles[style]):
                        found[sheet, row, column] = text
    return found


def _records(stream: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """Of one part of the workbook, without those of the charts within it."""
    depth = 0
    while True:
        kind, size = struct.unpack_from("<HH", stream, offset)
        depth += (kind == BOF) - (kind == END)
        if depth < 1:
            return
        if depth == 1:
            yield kind, stream[offset + 4 : offset + 4 + size]
        offset += 4 + size


def _workbook_stream(data: bytes) -> bytes:
    size = 1 << min(data[30], 12)
    sectors = data[size:]
    directory_start, _, _, small_table_start, _, more, more_count = _numbers("i", data[48:76])
    table_sectors = list(_numbers("i", data[76:512]))
    for _ in range(min(more_count, len(data) // size**2 + 1)):
        *listed, more = _numbers("i", sectors[more * size : (more + 1) * size])
        table_sectors += listed
    table = _numbers("i", b"".join(sectors[n * size : (n + 1) * size] for n in table_sectors if n >= 0))
    directory = _chain(sectors, size, table, directory_start)
    root, *entries = (directory[start : start + 128] for start in range(0, len(directory), 128))
    entry = next(one for one in entries if one[:18].decode("utf-16-le", "replace").lower() == "workbook\0")
    start, length = _numbers("i", entry[116:124])
    if length >= SMALL_STREAM:
        return _chain(sectors, size, table, start)
    small = _chain(sectors, size, table, _numbers("i", root[116:120])[0])
    return _chain(small, SMALL_SECTOR, _numbers("i", _chain(sectors, size, table, small_table_start)), start)


def _chain(sectors: bytes, size: int, table: Sequence[int], number: int) -> bytes:
    pieces: dict[int, bytes] = {}
    while number >= 0:
        if number in pieces:
            raise ValueError(number)
        pieces[number], number = sectors[number * size : (number + 1) * size], table[number]
    return b"".join(pieces.values())


def _numbers(kind: str, data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // struct.calcsize(kind)}{kind}", data)
