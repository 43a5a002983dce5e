from itertools import count

import pytest

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.exchange.merging import merge
from tests.support import ADMIN, PASSPHRASE


@pytest.fixture
def other(tmp_path):
    """An offline desk with a registry of its own."""
    with Desk.create(tmp_path / "other.db", PASSPHRASE) as opened:
        yield opened


@pytest.fixture
def carry(tmp_path):
    """Merges the first desk's backup into the second."""

    def merging(source, target, **how):
        source.backups.write(stick := tmp_path / f"stick-{next(numbers)}")
        return merge(target, stick, ADMIN, **how)

    numbers = count()
    return merging


@pytest.fixture
def clerk(desk, location):
    desk.accounts.add("Clerk", "the clerk's words")
    with Desk.open(location, "the clerk's words", "Clerk") as opened:
        yield opened
