"""The findings, their values, and the marks and regions that place them."""

from collections.abc import Iterable
from dataclasses import dataclass

from tonguescope.language.text import Text


@dataclass(frozen=True)
class FindingTerm:
    name: Text
    values: dict[str, Text]
    ordinary: tuple[str, ...]  # the values that call for no remark
    measurement: str  # the number shown beside it
    part: str = "tongue"


NONE, MILD, MODERATE, SEVERE = (
    Text("none", "无"),
    Text("mild", "轻度"),
    Text("moderate", "中度"),
    Text("severe", "重度"),
)
NORMAL = Text("normal", "正常")
PALE, LIGHT_RED, RED, PURPLE = (
    Text("pale", "淡白"),
    Text("light red", "淡红"),
    Text("red", "红"),
    Text("purple", "紫"),
)
WHITE, YELLOW = Text("white", "白"), Text("yellow", "黄")
THREE_GRADES = {"none": NONE, "mild": MILD, "severe": SEVERE}

FINDINGS = {
    "body_color": FindingTerm(
        Text("Body colour", "舌色"),
        {
            "pale": PALE,
            "light_red": LIGHT_RED,
            "red": RED,
            "crimson": Text("crimson", "绛"),
            "light_purple": Text("light purple", "淡紫"),
            "purple": PURPLE,
            "dark_purple": Text("dark purple", "黑紫"),
        },
        ("light_red",),
        "body_lab_a",
    ),
    "coating_color": FindingTerm(
        Text("Coating colour", "苔色"),
        {
            "white": WHITE,
            "gray_white": Text("grey-white", "灰白"),
            "light_yellow": Text("light yellow", "淡黄"),
            "yellow": YELLOW,
            "gray_black": Text("grey-black", "灰黑"),
            "black_yellow": Text("black-yellow", "焦黄"),
        },
        ("white",),
        "coating_lab_b",
    ),
    "coating_thickness": FindingTerm(
        Text("Coating thickness", "苔厚"),
        {"none": Text("none", "无苔"), "thin": Text("thin", "薄"), "thick": Text("thick", "厚")},
        ("thin",),
        "coating_coverage",
    ),
    "greasiness": FindingTerm(
        Text("Greasiness", "腻苔"),
        {"none": NONE, "mild": MILD, "moderate": MODERATE, "severe": SEVERE},
        ("none", "mild"),
        "greasiness_index",
    ),
    "peeling": FindingTerm(
        Text("Peeling", "剥苔"),
        {"none": NONE, "mild": MILD, "moderate": MODERATE},
        ("none",),
        "peeled_coverage",
    ),
    "moisture": FindingTerm(
        Text("Moisture", "津液"),
        {"dry": Text("dry", "燥"), "moist": Text("moist", "润"), "watery": Text("watery", "滑")},
        ("moist",),
        "highlight_coverage",
    ),
    "fissures": FindingTerm(Text("Fissures", "裂纹"), THREE_GRADES, ("none",), "fissure_count"),
    "tooth_marks": FindingTerm(Text("Tooth marks", "齿痕"), THREE_GRADES, ("none",), "tooth_mark_count"),
    "spots": FindingTerm(Text("Red spots", "点刺"), THREE_GRADES, ("none",), "spot_count"),
    "petechiae": FindingTerm(
        Text("Petechiae", "瘀点瘀斑"),
        {"none": NONE, "present": Text("present", "有")},
        ("none",),
        "petechia_count",
    ),
    "shape": FindingTerm(
        Text("Shape", "舌形"),
        {"thin": Text("thin", "瘦"), "normal": NORMAL, "swollen": Text("swollen", "胖大")},
        ("normal",),
        "width_to_length",
    ),
    "underside_veins": FindingTerm(
        Text("Underside veins", "舌下络脉"),
        {"normal": NORMAL, "distended": Text("distended", "怒张")},
        ("normal",),
        "vein_width",
    ),
    "complexion": FindingTerm(
        Text("Complexion", "面色"),
        {
            "normal": Text("normal", "常色"),
            "cyan": Text("cyan", "青"),
            "red": Text("red", "赤"),
            "yellow": YELLOW,
            "white": WHITE,
            "black": Text("black", "黑"),
        },
        ("normal",),
        "complexion_shift",
        "face",
    ),
    "lip_color": FindingTerm(
        Text("Lip colour", "唇色"),
        {
            "pale": PALE,
            "light_red": LIGHT_RED,
            "red": RED,
            "dark_red": Text("dark red", "暗红"),
            "purple": PURPLE,
        },
        ("light_red",),
        "lips_lab_a",
        "face",
    ),
    "face_gloss": FindingTerm(
        Text("Gloss", "光泽"),
        {"dull": Text("dull", "无华"), "slight": Text("slight", "少华"), "glossy": Text("glossy", "有光泽")},
        ("slight", "glossy"),
        "gloss_index",
        "face",
    ),
}


@dataclass(frozen=True)
class MarkTerm:
    name: Text
    finding: str
    values: tuple[str, ...]  # of the finding, that go with this mark
    ink: str  # for drawing; chosen to stand out on red, and apart for the colour-blind


GRADED = ("mild", "severe")
MARKS = {
    "thick_coating": MarkTerm(Text("Thick coating", "厚苔"), "coating_thickness", ("thick",), "#f5f0ff"),
    "yellow_coating": MarkTerm(
        Text("Yellow coating", "黄苔"), "coating_color", ("light_yellow", "yellow", "black_yellow"), "#ffd21f"
    ),
    "peeled": MarkTerm(Text("Peeled patch", "剥苔"), "peeling", ("mild", "moderate"), "#ff8a00"),
    "fissure_area": MarkTerm(Text("Fissured area", "裂纹区"), "fissures", GRADED, "#8db4ff"),
    "fissure": MarkTerm(Text("Fissure", "裂纹"), "fissures", GRADED, "#1450e6"),
    "tooth_mark": MarkTerm(Text("Tooth mark", "齿痕"), "tooth_marks", GRADED, "#00d9ff"),
    "spot": MarkTerm(Text("Red spot", "点刺"), "spots", GRADED, "#b6ff4d"),
    "petechia": MarkTerm(Text("Petechia", "瘀点"), "petechiae", ("present",), "#3a0ca3"),
    "vein": MarkTerm(Text("Vein", "络脉"), "underside_veins", ("normal", "distended"), "#00d9ff"),
}

OWN_INKS = ("#ff4fd8", "#00b894", "#fff275", "#9d8cff", "#222222")


def spelled(key: str) -> Text:
    """A user's own term, which is the same in both languages."""
    return Text(key.replace("_", " "), key.replace("_", " "))


def finding_term(name: str, values: Iterable[str] = ()) -> FindingTerm:
    """Ours, or a user's own with these values. None of their values is known to be remarkable."""
    if name in FINDINGS:
        return FINDINGS[name]
    texts = {value: spelled(value) for value in values}
    return FindingTerm(spelled(name[:1].upper() + name[1:]), texts, tuple(texts), f"{name}_count")


def mark_term(kind: str) -> MarkTerm:
    return MARKS.get(kind) or MarkTerm(spelled(kind), kind, (), OWN_INKS[sum(map(ord, kind)) % len(OWN_INKS)])


# Left and right are the person's own.
TONGUE_REGIONS = {
    "tip": Text("tip", "舌尖"),
    "center": Text("centre", "舌中"),
    "root": Text("root", "舌根"),
    "left_edge": Text("left edge", "左舌边"),
    "right_edge": Text("right edge", "右舌边"),
}
FACE_REGIONS = {
    "forehead": Text("forehead", "额"),
    "nose": Text("nose", "鼻"),
    "left_cheek": Text("left cheek", "左颊"),
    "right_cheek": Text("right cheek", "右颊"),
    "chin": Text("chin", "颏"),
    "left_under_eye": Text("under the left eye", "左眼下"),
    "right_under_eye": Text("under the right eye", "右眼下"),
    "lips": Text("lips", "唇"),
}

EVIDENCE = {
    "rated": Text("tested against people's grades", "经人工分级检验"),
    "agreement": Text("tested against a model's grades", "经模型分级比对"),
    "measured": Text("measured, with stated cut-offs", "按既定阈值测量"),
    "practitioner": Text("the practitioner's own grade", "医师判定"),
}
SHORT_EVIDENCE = {
    "rated": Text("rated", "人工分级"),
    "agreement": Text("agreement", "模型比对"),
    "measured": Text("measured", "测量"),
}
