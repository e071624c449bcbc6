"""Every sign of the face."""

from tonguescope.result import Analysis, Face, box_of
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.segmentation.face.state import FaceState
from tonguescope.signs.face.complexion import read_complexion
from tonguescope.signs.face.gloss import read_gloss
from tonguescope.signs.face.lips import read_lips
from tonguescope.signs.reading import Reading, lab_measurements


def read_face(view: FaceView, baseline: Analysis | None, calibrated: bool) -> list[Reading]:
    colors = {name: view.color(name) for name in view.regions} | {
        "skin": view.skin,
        "eye_white": view.eye_white,
    }
    measurements = {
        key: value
        for name, lab in colors.items()
        if lab is not None
        for key, value in lab_measurements(name, lab).items()
    }
    return [
        Reading(measurements=measurements),
        read_complexion(view, baseline, calibrated),
        read_lips(view),
        read_gloss(view),
    ]


def outline_face(face: FaceState, view: FaceView) -> Face:
    return Face(box_of(face.sighting.outline), face.eyes_open, face.smiling, view.outlines())
