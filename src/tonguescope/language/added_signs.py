"""Signs that tonguescope does not read from a photo, and that a practitioner can add."""

from collections.abc import Collection
from dataclasses import dataclass

from tonguescope.language.text import Text


@dataclass(frozen=True)
class AddedSign:
    name: Text
    explanation: Text  # one plain sentence, for the patient's report
    excludes: tuple[str, ...] = ()  # the added signs that cannot hold with it


# The keys are stored in clinics' records.
ADDED_SIGNS = {
    "red_edges": AddedSign(
        Text("Red edges", "舌边红"),
        Text("The sides of the tongue are redder than the rest.", "舌的两侧比其余部位更红。"),
    ),
    "tough": AddedSign(
        Text("Tough body", "老舌"),
        Text("The tongue looks firm, with a coarse grain.", "舌体坚敛，纹理粗糙。"),
        ("tender",),
    ),
    "tender": AddedSign(
        Text("Tender body", "嫩舌"),
        Text("The tongue looks soft, with a fine grain.", "舌体娇嫩，纹理细腻。"),
        ("tough",),
    ),
    "stasis_patches": AddedSign(
        Text("Stasis patches", "瘀斑"), Text("There are flat, dark purple patches.", "舌上有不高出舌面的青紫色斑块。")
    ),
    "trembling": AddedSign(
        Text("Trembling", "颤动"), Text("The tongue quivers when it is put out.", "伸舌时舌体不由自主地抖动。")
    ),
    "deviated": AddedSign(
        Text("Deviated", "歪斜"),
        Text(
            "The tongue turns to one side. If this is new, see a doctor at once.",
            "伸舌时舌体偏向一侧。如为新近出现，请立即就医。",
        ),
        ("straight",),
    ),
    "straight": AddedSign(
        Text("Put out straight", "伸舌居中"),
        Text("The tongue does not turn to either side.", "伸舌时舌体不偏不斜。"),
        ("deviated",),
    ),
    "stiff": AddedSign(
        Text("Stiff", "强硬"), Text("The tongue does not move freely.", "舌体不够柔和，活动不灵便。"), ("flaccid",)
    ),
    "flaccid": AddedSign(
        Text("Flaccid", "痿软"), Text("The tongue is limp, and hard to put out.", "舌体软弱，伸缩无力。"), ("stiff",)
    ),
    "shortened": AddedSign(
        Text("Shortened", "短缩"), Text("The tongue cannot be put out far.", "舌体紧缩，不能伸长。")
    ),
    "curdy_coating": AddedSign(
        Text("Curdy coating", "腐苔"),
        Text("The coating is coarse and loose, like curds, and wipes off.", "舌苔颗粒粗大疏松，像豆腐渣，容易刮去。"),
        ("mirror",),
    ),
    "mirror": AddedSign(
        Text("Mirror tongue", "镜面舌"),
        Text("The coating is wholly gone, and the surface is smooth.", "舌苔全部脱落，舌面光滑如镜。"),
        ("curdy_coating",),
    ),
}


def check_added_signs(keys: Collection[str]) -> None:
    """Raise ValueError if one of these is unknown, or if two cannot hold together."""
    for key in keys:
        if key not in ADDED_SIGNS:
            raise ValueError(f"there is no added sign {key!r}; choose among {', '.join(ADDED_SIGNS)}")
        if clash := set(ADDED_SIGNS[key].excludes).intersection(keys):
            raise ValueError(f"a tongue cannot be both {key} and {min(clash)}")
