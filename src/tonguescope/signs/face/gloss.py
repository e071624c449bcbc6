"""The skin's gloss."""

import numpy as np

from tonguescope.imaging.geometry import blur_within
from tonguescope.language import Text
from tonguescope.signs.exam import FaceExam
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.sign import EXPOSURE, INDEX, NO_FACE, Measure, Sign

CUTOFFS, NOISE = (1.8, 3.5), 0.4  # L*
SHEEN_SIZE = 5  # pixels; wider changes of lightness are the face's own shape


def read_gloss(exam: FaceExam) -> Reading:
    view = exam.view
    if view.skin is None or view.smiling:  # a smile rounds the cheeks into highlights
        return Reading()
    lightness = view.lab[..., 0]
    index = float(np.quantile((lightness - blur_within(lightness, view.with_glare, SHEEN_SIZE))[view.with_glare], 0.95))
    return Reading(
        measured(("dull", "slight", "glossy"), index, CUTOFFS, NOISE),
        (),
        {"gloss_index": index},
    )


SIGN = Sign(
    key="face_gloss",
    name=Text("Gloss", "光泽"),
    part="face",
    order=330,
    undermined_by=NO_FACE | EXPOSURE | {"blurred", "smiling"},
    explanation=Text("Whether the skin has a sheen.", "面部皮肤是否润泽有光。"),
    read=read_gloss,
    values={"dull": Text("dull", "无华"), "slight": Text("slight", "少华"), "glossy": Text("glossy", "有光泽")},
    ordinary=("slight", "glossy"),
    measurement="gloss_index",
    measurements={
        "gloss_index": Measure("L*", "The 95th percentile of the skin's lightness above its surroundings.", INDEX)
    },
)
