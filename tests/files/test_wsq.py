import multiprocessing
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from fingerdesk import UnusablePrint, helper
from fingerdesk.files import wsq_decoder
from fingerdesk.files.images import decode_grey, encode_image
from tests.support import pixels, refused

pytest.importorskip("wsq")
FILES = [encode_image(pixels(finger), ".wsq") for finger in (1, 2)]


def is_read_rightly(data):
    return np.array_equal(decode_grey(data)[0], Image.open(BytesIO(data)))


def test_damaged_files_harm_neither_the_program_nor_the_next_file():
    crashing, chance = bytearray(FILES[0]), random.Random(1)
    crashing[crashing.rindex(b"\xff\xa6") + 4] = 200  # a Huffman table's number
    with refused("damaged-file"):
        decode_grey(bytes(crashing))
    for _ in range(12):
        damaged = bytearray(FILES[0])
        damaged[chance.randrange(2, 900)] = chance.randrange(256)  # among its tables
        with suppress(UnusablePrint):
            decode_grey(bytes(damaged))
        assert is_read_rightly(FILES[1])


def test_one_helper_serves_every_thread_and_its_death_spoils_no_file():
    assert is_read_rightly(FILES[0])
    first = wsq_decoder._idle[os.getpid()]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_read_rightly, FILES * 4))
    assert wsq_decoder._idle[os.getpid()] is first
    first._process.kill()
    assert is_read_rightly(FILES[1])


def test_an_interrupted_files_pixels_do_not_pass_for_the_next(monkeypatch):
    def interrupt(self, request):
        send(self, request)
        if request[0] == "decode":
            raise KeyboardInterrupt

    send = helper.Helper._send
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(helper.Helper, "_send", interrupt)
        decode_grey(FILES[0])
    assert is_read_rightly(FILES[1])


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
def test_forked_workers_each_get_their_own_pixels():
    assert is_read_rightly(FILES[0])
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(pool.map(is_read_rightly, FILES * 4, 1))


def test_a_helper_that_cannot_start_is_not_blamed_on_the_file(monkeypatch, tmp_path):
    wsq_decoder._close()
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    with refused("no-wsq"):
        decode_grey(FILES[0])
