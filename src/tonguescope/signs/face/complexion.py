"""Complexion: a departure from the person's own usual colour. Skin tone itself is never a finding."""

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab
from tonguescope.language import Text
from tonguescope.language.terms import WHITE, YELLOW
from tonguescope.result import Analysis
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.signs.exam import FaceExam
from tonguescope.signs.reading import Reading, from_outcomes
from tonguescope.signs.sign import SPOILED_FACE_COLOR, Measure, Sign

# The way that each complexion moves L*, a* and b*.
DIRECTIONS = {
    "red": (-0.25, 0.97, 0.0),
    "yellow": (0.0, -0.2, 0.98),
    "white": (0.8, -0.45, -0.4),
    "cyan": (-0.3, -0.6, -0.75),
    "black": (-1.0, 0.0, 0.0),
}
# Expression and pose move lightness about twice as much as they move hue.
WEIGHTS = np.array([0.6, 1, 1])
LEAST_SHIFT = 3.0
NOISE_CALIBRATED, NOISE_UNCALIBRATED = 1.0, 2.5
# Beyond these hues, in degrees, lies no usual skin of any tone.
REDDEST, YELLOWEST = 20.0, 85.0


def name_shift(shift: Floats) -> str:
    if np.linalg.norm(shift * WEIGHTS) < LEAST_SHIFT:
        return "normal"
    return max(
        DIRECTIONS,
        key=lambda name: float(
            (shift * WEIGHTS) @ (DIRECTIONS[name] * WEIGHTS) / np.linalg.norm(DIRECTIONS[name] * WEIGHTS)
        ),
    )


def shifts_from(baseline: Analysis, view: FaceView, calibrated: bool) -> list[Floats]:
    """The change as measured; and, without a chart in both photos, the change with the eyes' whites matched."""
    before, now, eyes_before = baseline.lab("skin"), view.skin, baseline.lab("eye_white")
    if before is None or now is None:
        return []
    if calibrated:
        return [now - before]
    if eyes_before is None or view.eye_white is None:
        return []
    light = lab_to_linear(eyes_before).clip(1e-3) / lab_to_linear(view.eye_white).clip(1e-3)
    return [now - before, linear_to_lab(lab_to_linear(now) * light) - before]


def compare(shifts: list[Floats], noise: float) -> Reading:
    """A change counts only if every estimate shows it: a lamp moves the first, and a squint the second."""
    names = [name_shift(shift) for shift in shifts]
    least = min(shifts, key=lambda shift: float(np.linalg.norm(shift * WEIGHTS)))
    errors = noise * np.diag(1 / WEIGHTS)
    nearby = [name_shift(moved) for moved in (least, *(least + errors), *(least - errors))]
    finding = from_outcomes([names[0] if len(set(names)) == 1 else "normal", *nearby])
    return Reading(finding, (), {"complexion_shift": float(np.linalg.norm(least * WEIGHTS))})


def read_complexion(exam: FaceExam) -> Reading:
    view, baseline, calibrated = exam.view, exam.baseline, exam.calibrated
    skin = view.skin
    if skin is None:
        return Reading()
    both = calibrated and baseline is not None and baseline.color.is_calibrated
    if baseline and (shifts := shifts_from(baseline, view, both)):
        return compare(shifts, NOISE_CALIBRATED if both else NOISE_UNCALIBRATED)
    hue = np.degrees(np.arctan2(skin[2], skin[1]))
    if calibrated and not REDDEST < hue < YELLOWEST:
        return Reading(from_outcomes(["red" if hue <= REDDEST else "yellow", "normal"]))
    # One photo cannot tell a person's usual colour from a change in it.
    return Reading()


SIGN = Sign(
    key="complexion",
    name=Text("Complexion", "面色"),
    part="face",
    order=310,
    undermined_by=SPOILED_FACE_COLOR,
    explanation=Text("How the skin's colour has changed since an earlier photo.", "与以前的照片相比，面色有何变化。"),
    read=read_complexion,
    values={
        "normal": Text("normal", "常色"),
        "cyan": Text("cyan", "青"),
        "red": Text("red", "赤"),
        "yellow": YELLOW,
        "white": WHITE,
        "black": Text("black", "黑"),
    },
    ordinary=("normal",),
    measurement="complexion_shift",
    measurements={
        "complexion_shift": Measure(
            "ΔE76, L* weighted 0.6",
            "The skin's change from the baseline result.",
            Text("change {value:.1f}", "变化 {value:.1f}"),
        )
    },
)
