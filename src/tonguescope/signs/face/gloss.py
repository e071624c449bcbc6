"""The skin's gloss."""

import numpy as np

from tonguescope.imaging.geometry import blur_within
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.signs.reading import Reading, measured

CUTOFFS, NOISE = (1.8, 3.5), 0.4  # L*
SHEEN_SIZE = 5  # pixels; wider changes of lightness are the face's own shape


def read_gloss(view: FaceView) -> Reading:
    if view.skin is None:
        return Reading()
    lightness = view.lab[..., 0]
    index = float(np.quantile((lightness - blur_within(lightness, view.with_glare, SHEEN_SIZE))[view.with_glare], 0.95))
    return Reading(
        "face_gloss",
        measured(("dull", "slight", "glossy"), index, CUTOFFS, NOISE),
        (),
        {"gloss_index": index},
    )
