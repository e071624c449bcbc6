"""Whether the camera explains a difference between devices."""

from pathlib import Path

import numpy as np

from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab
from tonguescope.models.manifest import Manifest
from tonguescope.signs.reading import lab_measurements
from tonguescope.study.devices import comparable, verdict
from tonguescope.study.inputs import Job
from tonguescope.study.tally import Tally

LABS = {"body": (60, 28, 10), "coating": (70, 10, 8), "surround": (62, 15, 15)}
WARM = (1.25, 0.9, 0.7)


def photos(device, values, patients=None, tongue=1, skin=1):
    for index, value in enumerate(values):
        row = {"status": "usable", "reason": "", "duplicate_of": None, "body_color": value}
        for place, lab in LABS.items():
            row |= lab_measurements(
                {place: linear_to_lab(lab_to_linear(lab) * np.array(skin if place == "surround" else tongue))}
            )
        yield Job("", Path(), columns={"device": device, "patient": f"{patients or device}{index}"}), row


def judged(*groups):
    tally = Tally(Manifest())
    for group in groups:
        for job, row in group:
            tally.add(job, row)
    return verdict(tally, comparable(tally), "body_color")[1]


PALE, RED = ["pale"] * 40, ["red"] * 40


def test_a_small_difference_is_none():
    assert judged(photos("a", PALE + RED), photos("b", PALE[5:] + RED)) == "alike"


def test_a_colour_that_moves_with_the_skin_is_the_cameras():
    assert judged(photos("a", PALE), photos("b", RED, tongue=WARM, skin=WARM)) == "follows_skin"
    assert judged(photos("a", PALE), photos("b", RED, tongue=WARM)) == "unclear"


def test_patients_seen_on_both_devices_settle_it():
    assert judged(photos("a", PALE, "p"), photos("b", RED, "p")) == "same_patients"
    assert judged(photos("a", PALE, "p"), photos("b", PALE, "p"), photos("b", RED * 2, "q")) == "patients"
