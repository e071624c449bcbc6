"""Drawn tongues with their grades. A few are shown in training, so that the demo and the guides read as drawn."""

from dataclasses import replace

import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.geometry import ramp, share_of
from tonguescope.phantom import BODY_COLORS, Phantom

BODIES = BODY_COLORS | {"crimson": (42, 52, 18), "dusky": (50, 21, 1), "purple": (48, 26, -13)}
BODY_SHARES = (0.15, 0.45, 0.15, 0.08, 0.08, 0.09)
RED_TIP_LOSS = (0, 0.3, 0.28)  # of red, green and blue


def step(value: float, cutoffs: tuple[float, ...], grades: tuple[str, ...]) -> str:
    return grades[int(np.searchsorted(cutoffs, value, "right"))]


def graded_phantom(seed: int) -> tuple[Pixels, Mask, dict[str, str], tuple[float, ...]]:
    """The picture, the tongue, its grades in the panel's words, and its amounts."""
    rng, phantom = np.random.default_rng([seed, 2]), Phantom.random(seed)
    body = list(BODIES)[rng.choice(len(BODIES), p=BODY_SHARES)]
    black, red_tip = phantom.thick_coating > 0.2 and rng.random() < 0.3, rng.random() < 0.15
    length = rng.uniform(0.62, 1.55) if rng.random() < 0.3 else phantom.length
    phantom = replace(
        phantom,
        width=round(280 / max(length, 1)),
        frame=1.5 * max(length, 1),
        length=length,
        body=tuple(BODIES[body] + rng.normal(0, 1.3, 3)),
        coating_color=(rng.uniform(18, 30), 3, rng.uniform(1, 15)) if black else (rng.uniform(73, 82), 4, 5),
        yellow_coating=0 if black else phantom.yellow_coating,
        wetness=rng.uniform(0.9, 1.4) if rng.random() < 0.1 else phantom.wetness,
        spots=phantom.spots and int(rng.integers(10, 50)),
        petechiae=phantom.petechiae and int(rng.integers(3, 14)),
    )
    canvas = phantom.draw()
    tip = ramp(canvas.along, 0.74, 0.81) * canvas.tongue * red_tip
    kinds = [sign.kind for sign in canvas.signs]
    cracked = sum(sign.length for sign in canvas.signs if sign.kind == "fissure") / canvas.width
    grades = {
        "body_color": body,
        "coating_color": "gray_black" if black else "yellow" if phantom.yellow_coating else "white",
        "coating_thickness": "thick" if phantom.thick_coating else "thin" if phantom.coating else "none",
        "greasy": "yes" if phantom.thick_coating else "no",
        "moisture": "watery" if phantom.wetness > 0.85 else "moist",
        "fissures": step(cracked, (0.01, 0.55), ("none", "mild", "severe")),
        "tooth_marks": step(kinds.count("tooth_mark"), (1, 5), ("none", "mild", "severe")),
        "shape": step(length, (0.78, 1.37), ("swollen", "normal", "thin")),
        "red_tip": "yes" if red_tip else "no",
        **{
            column: "yes" if kind in kinds else "no"
            for column, kind in (("peeled", "peeled"), ("spots", "spot"), ("petechiae", "petechia"))
        },
    }
    amounts = share_of(canvas.layers()["coating"], canvas.tongue), kinds.count("fissure"), kinds.count("tooth_mark")
    return (canvas.pixels * (1 - tip[..., None] * RED_TIP_LOSS)).astype(np.uint8), canvas.tongue, grades, amounts
