"""How sure the outline is."""

import numpy as np

from tonguescope.imaging.geometry import sigmoid
from tonguescope.language import Text
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SHARE, Measure, Sign


def read_outline(exam: TongueExam) -> Reading:
    view = exam.surface.view
    chance = sigmoid(view.logits["tongue"])
    sureness = np.minimum(chance, view.mask).sum() / np.maximum(chance, view.mask).sum()
    return Reading(measurements={"outline_sureness": sureness})


SIGN = Sign(
    key="outline",
    name=Text("Outline", "轮廓"),
    part="tongue",
    order=0,
    undermined_by=frozenset(),
    read=read_outline,
    measurements={
        "outline_sureness": Measure(SHARE, "The overlap of the outline with the network's soft map of the tongue.")
    },
)
