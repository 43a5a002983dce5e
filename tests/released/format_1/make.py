"""Wrote the files beside it. It runs only on release 0.1.0 (b91fb51), from the checkout's root."""

import json
from pathlib import Path

from fingerdesk import Desk, Finger
from fingerdesk.desk.administration import add_operator, audit_trail
from fingerdesk.desk.merging import merge
from fingerdesk.desk.safekeeping import back_up
from fingerdesk.registry.operators import Role
from fingerdesk.registry.records import Consent, Excuse
from tests.support import PASSPHRASE, prints, sample

HERE, CLERK, LEFT = Path(__file__).parent, "the clerk's own words", Finger.LEFT_INDEX

with Desk.create(HERE / "registry.db", PASSPHRASE) as desk, Desk.create(HERE / "other.db", PASSPHRASE) as other:
    add_operator(desk, "Clerk", CLERK, Role.OPERATOR)
    agreed = Consent(True, "I agree", "Their aunt")
    desk.enroll("00417", "Zoë", prints(1, [0, 1]), consent=agreed, notes="north", excuses=[Excuse(LEFT, "missing")])
    desk.enroll("kept", "Bo", prints(2, [0]))
    desk.enroll("joined", "Bob", prints(3, [0], LEFT))
    desk.enroll("erased", "Cy", prints(4, [0]))
    desk.enroll("refused", "Di", consent=Consent(False, "I agree"))
    desk.enroll("retaken", "Eli", prints(5, [0]))
    desk.check_in("joined", "bandage")
    back_up(desk, HERE / "stick")
    merge(other, HERE / "stick", "admin", PASSPHRASE)

    desk.join("kept", "joined")
    desk.erase("erased")
    desk.enroll("retaken", "", prints(5, [1]), retake=True)
    desk.enroll("twin", "Fay", prints(5, [2]), kept_apart="twins")
    desk.enroll("mixed", "Gil", prints(6, [0]))
    desk.enroll("second", "Hal", prints(7, [0]))
    desk.join("mixed", "second")  # two right indexes, which that release allowed
    with Desk.open(HERE / "registry.db", CLERK, "Clerk") as clerk:
        clerk.identify(sample(1, 5))
        clerk.verify(sample(1, 6), "00417")
    back_up(desk, HERE / "registry.fdbackup")

    other.enroll("elsewhere", "Ivy", prints(8, [0]))
    other.identify(sample(3, 5))
    back_up(other, HERE / "other.fdbackup")
    facts = {
        "recovery_key": desk.recovery_key,
        "operators": {"admin": PASSPHRASE, "Clerk": CLERK},
        "audit_entries": len(audit_trail(desk).entries),
    }
    (HERE / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
for scratch in "other.db", "stick":
    (HERE / scratch).unlink()
