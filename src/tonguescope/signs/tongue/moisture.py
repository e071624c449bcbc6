"""Moisture, and the highlights that saliva throws back."""

from tonguescope.imaging.geometry import mean_within, ramp
from tonguescope.language import Text
from tonguescope.segmentation.tongue.glare import MIN_HIGHLIGHT
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import EXPOSURE, LOST_DETAIL, NO_TONGUE, SHARE, Measure, Sign


def read_moisture(exam: TongueExam) -> Reading:
    surface = exam.surface
    shine = ramp(surface.highlights, 0.75 * MIN_HIGHLIGHT, 1.5 * MIN_HIGHLIGHT)
    # The lit rim is bright too, and the root lies in shadow.
    front = (surface.anatomy.along > 0.3) & (surface.anatomy.depth > 0.04)
    return Reading(measurements={"highlight_coverage": float(mean_within(shine, front)[0])})


SIGN = Sign(
    key="moisture",
    name=Text("Moisture", "润燥"),
    part="tongue",
    order=60,
    undermined_by=NO_TONGUE | EXPOSURE | LOST_DETAIL | {"glare"},
    read=read_moisture,
    values={"dry": Text("dry", "燥"), "moist": Text("moist", "润"), "watery": Text("watery", "滑")},
    ordinary=("moist",),
    explanation=Text("How wet the tongue's surface looks. Moist is usual.", "舌面的干湿程度，常见为润。"),
    scales=(("dry", "moist", "watery"),),
    measurement="highlight_coverage",
    measurements={
        "highlight_coverage": Measure(
            SHARE,
            "Wet highlights' area over that of the front 70% of the tongue.",
            Text("highlights {value:.1%}", "反光 {value:.1%}"),
        )
    },
)
