"""The tongue's build, and its deviation to one side."""

from tonguescope.language import Text
from tonguescope.language.terms import NORMAL
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import NO_TONGUE, SHARE, Measure, Sign


def read_shape(exam: TongueExam) -> Reading:
    view = exam.surface.view
    ratio = view.width / view.length
    fullness = float(view.mask.sum() / (view.width * view.length))
    measurements = {
        "width_to_length": ratio,
        "fullness": fullness,
        "deviation": exam.surface.anatomy.deviation,
    }
    return Reading(measurements=measurements)


SIGN = Sign(
    key="shape",
    name=Text("Shape", "舌形"),
    part="tongue",
    order=110,
    undermined_by=NO_TONGUE | {"tongue_cut_off"},
    read=read_shape,
    values={"thin": Text("thin", "瘦薄"), "normal": NORMAL, "swollen": Text("swollen", "胖大")},
    ordinary=("normal",),
    explanation=Text("Whether the tongue is thin and narrow, or wide and thick.", "舌体是瘦薄还是胖大。"),
    scales=(("thin", "normal", "swollen"),),
    measurement="width_to_length",
    measurements={
        "width_to_length": Measure(
            "ratio",
            "The tongue's width over its visible length.",
            Text("width to length {value:.2f}", "宽长比 {value:.2f}"),
        ),
        "fullness": Measure(SHARE, "The tongue's area over its upright box's."),
        "deviation": Measure(
            "degrees", "The axis's angle from square to the mouth; positive toward the person's left."
        ),
    },
)
