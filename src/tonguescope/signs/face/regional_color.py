"""The face's measured colour, region by region."""

from tonguescope.language import FACE_REGIONS, Text
from tonguescope.signs.exam import FaceExam
from tonguescope.signs.reading import Reading, lab_measurements
from tonguescope.signs.sign import REDNESS, SPOILED_FACE_COLOR, Sign, lab_measures


def read_regional_color(exam: FaceExam) -> Reading:
    view = exam.view
    regions = [name for name in view.regions if not (name == "lips" and view.smiling)]
    colors = {name: view.color(name) for name in regions} | {"skin": view.skin, "eye_white": view.eye_white}
    return Reading(measurements=lab_measurements(colors))


SIGN = Sign(
    key="face_colors",
    name=Text("Measured colour of the face", "测得的面部颜色"),
    part="face",
    order=300,
    undermined_by=SPOILED_FACE_COLOR,
    read=read_regional_color,
    measurements=lab_measures(
        {
            **{name: f"the face: {term.en}" for name, term in FACE_REGIONS.items()},
            "skin": "the forehead, nose and cheeks together",
            "eye_white": "the whites of the eyes",
        },
        {"lips_lab_a": REDNESS},
    ),
)
