import numpy as np

from fingerdesk.files.images import encode_image
from tests.analysis.slaps import LEFT, RIGHT, THUMBS, slap
from tests.support import save


def saved(path, pixels):
    path.write_bytes(encode_image(pixels))
    return path


def test_a_slap_is_enrolled_by_its_name_and_identified_as_one_touch(fingerdesk, desk, tmp_path):
    first, again = (saved(tmp_path / f"{touch}.png", slap(RIGHT, touch=touch)) for touch in (1, 2))
    assert "--finger right-four" in fingerdesk("enroll", "--id", "7", first).err
    assert fingerdesk("enroll", "--id", "7", "--finger", "right-four", first).status == 0
    thumbs = saved(tmp_path / "thumbs.png", slap(THUMBS))
    assert fingerdesk("enroll", "--id", "7", "--same-person", "--finger", "thumbs", thumbs).status == 0
    assert desk.person("7").fingers == [1, 2, 3, 4, 5, 6]
    (line,) = fingerdesk("identify", again, "--json").lines
    assert (line["image"], line["person"], len(desk.visits("7"))) == (str(again), "7", 1)
    assert fingerdesk("verify", "--id", "7", again).status == 0
    both = saved(tmp_path / "both.png", slap(THUMBS, touch=2))
    assert fingerdesk("identify", both, "--json").lines[0]["person"] == "7"
    assert fingerdesk("verify", "--id", "7", both).status == 0
    stranger = saved(tmp_path / "left.png", slap(LEFT))
    assert fingerdesk("identify", stranger, "--json").lines[0]["decision"] == "no-match"
    assert fingerdesk("verify", "--id", "7", stranger).status == 1


def test_a_slap_that_lacks_fingers_is_told_which(fingerdesk, desk, tmp_path):
    image = saved(tmp_path / "slap.png", slap(RIGHT, (2, 5)))
    missing = "--missing", "right-index", "--missing", "right-little"
    assert fingerdesk("enroll", "--id", "7", "--finger", "right-four", *missing, image).status == 0
    assert desk.person("7").fingers == [3, 4]


def test_one_image_with_two_peoples_fingers_names_neither(fingerdesk, desk, tmp_path):
    for finger in 13, 15:
        fingerdesk("enroll", "--id", finger, save(tmp_path / "one.png", finger))
    (line,) = fingerdesk("identify", saved(tmp_path / "slap.png", slap(RIGHT)), "--json").lines
    assert (line["decision"], line["code"], desk.visits("13"), desk.visits("15")) == (
        "review",
        "another-person",
        [],
        [],
    )
    loose = np.hstack([slap(RIGHT, (2, 4, 5))[:, 300:800], slap(RIGHT, (2, 3, 5))[:, 600:1100]])
    assert fingerdesk("identify", saved(tmp_path / "loose.png", loose), "--json").lines[0]["decision"] == "unusable"
    assert fingerdesk("verify", "--id", "13", tmp_path / "loose.png").status == 1
