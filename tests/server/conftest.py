import pytest

from tests.server.client import Client, serving
from tests.support import prints


@pytest.fixture
def url(desk):
    """Ana and Ben are of one household."""
    for person_id, name, finger in ("00417", "Ana", 1), ("2", "Ben", 2):
        desk.enroll(person_id, name, prints(finger), fields={"Household": "H1"})
    desk.events.add("Rice", "once", per=["Household"])
    with serving(desk) as found:
        yield found


@pytest.fixture
def gate(desk, url):
    """It may only identify."""
    return Client(url, desk.programs.add_token("gate")[1])


@pytest.fixture
def clinic(desk, url):
    return Client(url, desk.programs.add_token("clinic", may_enroll=True)[1])
