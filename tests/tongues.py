"""Results with chosen findings, written briefly."""

from dataclasses import replace

import numpy as np

from tonguescope import Finding, Mark, Quality
from tonguescope.result import box_of, polygon_of

NAMES = {
    "body": "body_color",
    "color": "coating_color",
    "coat": "coating_thickness",
    "greasy": "greasiness",
    "teeth": "tooth_marks",
    "tip": "red_tip",
    "veins": "underside_veins",
}


def patch(result, kind, region, share):
    """The tongue's own outline, shrunk to this share of its area."""
    outline = np.array(result.tongue.outline)
    shape = outline.mean(0) + (outline - outline.mean(0)) * share**0.5
    return Mark(kind, box_of(shape), polygon_of(shape), 1.0, region)


def tongue(result, written):
    """The result, and the added signs, from a line such as `body=red/pale teeth=mild! +tender peeled@tip:0.1`.

    A slash parts candidates, `!` makes a finding the practitioner's, `+` adds a sign, `@` places a mark of some share
    of the tongue's area, and `deviation:20` gives a measurement.
    """
    findings, marks, added, numbers = {}, [], [], {}
    for word in written.split():
        if word.startswith("+"):
            added.append(word[1:])
        elif "=" in word:
            name, values = word.rstrip("!").split("=")
            candidates, evidence = tuple(values.split("/")), "practitioner" if word.endswith("!") else "agreement"
            findings[NAMES.get(name, name)] = Finding(candidates[0], candidates, None, evidence)
        else:
            name, number = word.split(":")
            if "@" in name:
                marks.append(patch(result, *name.split("@"), float(number)))
            else:
                numbers[name] = float(number)
    chosen = replace(result, findings=findings, marks=tuple(marks), measurements=numbers, quality=Quality.of(set()))
    return chosen, tuple(added)
