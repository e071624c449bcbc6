"""What goes into each network and what its channels mean. Training and inference both read this."""

FRAME_SIZE = 192  # pixels; the photo is fitted into the top left of a black square
FRAME_STRIDE = 2
FRAME_AREAS = ("tongue", "face", "skin", "eyes", "lips", "chart")
# Read inside the tongue: whether it is badly shown, and the unit vector from its root to its tip.
FRAME_POSE = ("not_out", "down_x", "down_y")
FRAME_PRESENCE = ("tongue", "face", "chart")

CROP_STRIDE = 2
CROP_MAPS = ("tongue", "fissure", "tooth_mark", "coating", "thick_coating", "yellow_coating", "peeled")
GRADES = {
    "body_color": ("pale", "light_red", "dark"),
    "coating_color": ("white", "light_yellow", "yellow"),
    "fissures": ("none", "mild", "severe"),
    "tooth_marks": ("none", "mild", "severe"),
    "greasy": ("non_greasy", "greasy", "greasy_thick"),
}
DARK_BODIES = ("red", "crimson", "dusky", "light_purple", "purple", "dark_purple")  # the values that `dark` stands for
# The networks' classes are coarser than the findings' values.
CLASS_OF = dict.fromkeys(DARK_BODIES, "dark") | {"gray_white": "white"}
# Square roots of counts and heights, whose errors are more even than the raw values'.
AMOUNTS = ("fissure_count", "fissure_max_height", "tooth_mark_count")
# Red and blue against green, in stops, as the rated device would have shown them in its own white light.
TINTS = ("true_body_red", "true_body_blue", "true_coating_red", "true_coating_blue")
USUAL_TINTS = (1.55, 0.17, 1.05, -0.03)  # the network gives the departure from these, times TINT_SCALE
TINT_SCALE = 5.0
SCORES = (*(f"{name}:{value}" for name, values in GRADES.items() for value in values), *AMOUNTS, *TINTS)


def score_slice(grade: str) -> slice:
    start = SCORES.index(f"{grade}:{GRADES[grade][0]}")
    return slice(start, start + len(GRADES[grade]))


# The grade network's scores. A scale is in log odds, and the manifest holds its cut-offs.
SCALES = (
    *("redness", "duskiness", "yellowness", "blackness", "coating_thickness", "greasiness", "peeling", "moisture"),
    *("fissures", "tooth_marks", "spots", "petechiae", "shape", "red_tip", "rated_device"),
)
# The share is times SHARE_GAIN, and the counts are square roots, so that all three vary alike.
EXPECTED_AMOUNTS = ("expected_coating_share", "expected_fissure_count", "expected_tooth_mark_count")
SHARE_GAIN = 5.0
# From the tongue's colour alone: on the device that people graded, and in true colour.
COLOR_SCORES = ("rated_redness", "rated_yellowness", "true_redness", "true_yellowness")
GRADE_SCORES = (*SCALES, *EXPECTED_AMOUNTS, *COLOR_SCORES)

FACE_SIZE = 64  # pixels, for each of two eyes and a mouth
FACE_STATES = ("closed", "smiling")
