"""What tradition reads in signs that come together. These are the textbooks' associations; none is tested here."""

from dataclasses import dataclass
from typing import Literal

from tonguescope.language.text import Text


@dataclass(frozen=True)
class Clue:
    """It holds when every candidate of its finding, or added sign, is among its values."""

    finding: str
    values: str  # parted by spaces
    text: Text
    mark: str = ""  # the kind of mark that says where it lies
    region: str | None = None  # or where it always lies


# fmt: off
CLUES = {
    "pale":             Clue("body_color", "pale", Text("pale body", "舌淡白")),
    "red":              Clue("body_color", "red crimson", Text("red body", "舌红")),
    "crimson":          Clue("body_color", "crimson", Text("crimson body", "舌绛")),
    "dusky":            Clue("body_color", "dusky light_purple purple dark_purple", Text("dusky body", "舌暗")),
    "purple":           Clue("body_color", "light_purple purple dark_purple", Text("purple body", "舌紫")),
    "red_tip":          Clue("red_tip", "present", Text("red tip", "舌尖红"), region="tip"),
    "red_edges":        Clue("red_edges", "present", Text("red edges", "舌边红"), region="left_edge"),
    "tender":           Clue("tender", "present", Text("tender body", "舌嫩")),
    "swollen":          Clue("shape", "swollen", Text("swollen body", "舌体胖大")),
    "thin_body":        Clue("shape", "thin", Text("thin body", "舌体瘦薄")),
    "tooth_marks":      Clue("tooth_marks", "mild severe", Text("tooth marks", "齿痕")),
    "deep_tooth_marks": Clue("tooth_marks", "severe", Text("deep tooth marks", "齿痕明显")),
    "fissures":         Clue("fissures", "mild severe", Text("fissures", "裂纹")),
    "deep_fissures":    Clue("fissures", "severe", Text("marked fissures", "裂纹明显")),
    "spots":            Clue("spots", "mild severe", Text("red spots", "点刺"), "spot"),
    "many_spots":       Clue("spots", "severe", Text("many red spots", "点刺较多"), "spot"),
    "petechiae":        Clue("petechiae", "present", Text("petechiae", "瘀点")),
    "stasis_patches":   Clue("stasis_patches", "present", Text("stasis patches", "瘀斑")),
    "stiff":            Clue("stiff", "present", Text("stiff body", "舌体强硬")),
    "deviated":         Clue("deviated", "present", Text("deviated body", "舌体歪斜")),
    "trembling":        Clue("trembling", "present", Text("trembling", "舌体颤动")),
    "flaccid":          Clue("flaccid", "present", Text("flaccid body", "舌体痿软")),
    "white":            Clue("coating_color", "white gray_white", Text("white coating", "苔白")),
    "yellow":           Clue("coating_color", "light_yellow yellow black_yellow", Text("yellow coating", "苔黄"),
                             "yellow_coating"),
    "deep_yellow":      Clue("coating_color", "yellow black_yellow", Text("yellow coating", "苔黄"), "yellow_coating"),
    "scorched":         Clue("coating_color", "black_yellow", Text("scorched yellow coating", "苔焦黄")),
    "black":            Clue("coating_color", "gray_black black_yellow", Text("grey-black coating", "苔灰黑")),
    "thick":            Clue("coating_thickness", "thick", Text("thick coating", "苔厚"), "thick_coating"),
    "scant":            Clue("coating_thickness", "none", Text("scant coating", "少苔")),
    "greasy":           Clue("greasiness", "mild moderate severe", Text("greasy coating", "苔腻")),
    "very_greasy":      Clue("greasiness", "moderate severe", Text("greasy coating", "苔腻")),
    "curdy":            Clue("curdy_coating", "present", Text("curdy coating", "腐苔")),
    "peeled":           Clue("peeling", "mild moderate", Text("peeled coating", "剥苔")),
    "widely_peeled":    Clue("peeling", "moderate", Text("peeled coating", "剥苔")),
    "mirror":           Clue("mirror", "present", Text("mirror tongue", "镜面舌")),
    "dry":              Clue("moisture", "dry", Text("dry surface", "少津")),
    "watery":           Clue("moisture", "watery", Text("wet surface", "水滑")),
    "veins":            Clue("underside_veins", "distended", Text("distended underside veins", "舌下络脉怒张")),
}
# fmt: on


@dataclass(frozen=True)
class Pattern:
    """It is read when any of its rules holds.

    A rule lists clues that must all hold. `a|b` is either, and `-a` is a clue that must not even be likely.
    """

    name: Text
    meaning: Text
    rules: tuple[str, ...] = ()
    supported_by: str = ""  # clues that are given as further reasons
    covers: str = ""  # later patterns that add nothing to this one
    nature: Literal["hot", "cold"] | None = None  # the first of one nature rules out the other


PATTERNS = {
    "damp_heat": Pattern(
        Text("Damp-heat", "湿热"),
        Text("dampness bound up with heat", "湿与热相合"),
        ("yellow greasy|curdy -scant", "red black greasy -scant"),
        "red scorched thick",
        "heat dampness food_or_phlegm extreme_cold_or_heat",
        "hot",
    ),
    "yin_deficiency": Pattern(
        Text("Yin deficiency", "阴虚"),
        Text("too little of what moistens and cools", "阴液不足，虚热内生"),
        (
            "red scant|mirror",
            "red peeled -thick",
            "red thin_body|deep_fissures -thick -greasy -yellow",
            "mirror -pale",
        ),
        "thin_body fissures peeled dry",
        "heat qi_yin_deficiency fluid_damage",
        "hot",
    ),
    "heat": Pattern(
        Text("Heat", "热象"),
        Text("too much warmth within", "体内有热"),
        (
            "red",
            "deep_yellow -watery",
            "scorched",
            "black dry",
            "yellow dry|red_tip|red_edges|spots -pale",
            "red_tip red_edges|spots -pale",
            "many_spots -pale",
        ),
        "red crimson red_tip red_edges spots yellow black dry",
        "extreme_cold_or_heat",
        "hot",
    ),
    "yang_deficiency": Pattern(
        Text("Yang deficiency", "阳虚"),
        Text("too little of what warms, so that water gathers", "阳气不足，水湿内停"),
        ("pale watery -yellow", "pale swollen tender -yellow"),
        "swollen tender tooth_marks",
        "qi_deficiency deficiency spleen_deficiency dampness",
        "cold",
    ),
    "qi_deficiency": Pattern(
        Text("Qi deficiency", "气虚"),
        Text("weak qi, above all the spleen's", "气不足，多责之于脾"),
        ("pale swollen|tooth_marks|tender",),
        "",
        "deficiency spleen_deficiency",
    ),
    "deficiency": Pattern(
        Text("Qi and blood deficiency", "气血不足"),
        Text("too little qi and blood to fill the tongue", "气血不能上荣于舌"),
        ("pale",),
        "thin_body fissures trembling flaccid scant peeled mirror",
        "qi_yin_deficiency",
    ),
    "spleen_deficiency": Pattern(
        Text("Spleen deficiency with dampness", "脾虚湿盛"),
        Text("weak digestion, so that dampness gathers", "脾失健运，水湿停留"),
        ("swollen tooth_marks -red", "deep_tooth_marks -red"),
        "watery",
    ),
    "cold_damp": Pattern(
        Text("Cold-damp", "寒湿"),
        Text("dampness bound up with cold", "寒与湿相合"),
        ("pale white greasy -scant", "white watery thick|greasy -red -scant", "black watery|pale -red -dry -scorched"),
        "thick greasy",
        "dampness food_or_phlegm extreme_cold_or_heat",
        "cold",
    ),
    "dampness": Pattern(
        Text("Phlegm-damp", "痰湿"),
        Text("fluids that have gathered and thickened", "水湿停聚，化为痰浊"),
        ("very_greasy -scant", "greasy thick|swollen|watery -scant", "swollen|thick watery"),
        "white thick swollen",
        "food_or_phlegm",
    ),
    "food_or_phlegm": Pattern(
        Text("Retained food or phlegm", "食积或痰浊"),
        Text("something undigested in the stomach and bowels", "胃肠有积滞"),
        ("curdy", "thick -black"),
        "thick",
    ),
    "extreme_cold_or_heat": Pattern(
        Text("Deep cold or heat", "里寒或里热"),
        Text("cold if moist, heat if dry; rule out a stain first", "润者多寒，燥者多热，须先排除染苔"),
        ("black",),
    ),
    "qi_yin_deficiency": Pattern(
        Text("Qi and yin deficiency", "气阴不足"),
        Text("too little stomach qi and yin to grow a coating", "胃之气阴不足，难以生苔"),
        ("widely_peeled", "scant peeled|deep_fissures|dry", "peeled fissures"),
        "scant fissures dry",
        "fluid_damage",
    ),
    "fluid_damage": Pattern(
        Text("Damaged fluids", "津伤"),
        Text("too little fluid", "津液耗伤"),
        ("dry red|fissures|yellow|black",),
    ),
    "stasis": Pattern(
        Text("Blood stasis", "血瘀"),
        Text("blood that does not flow freely", "血行不畅"),
        ("purple", "stasis_patches", "veins", "dusky petechiae"),
        "dusky petechiae",
    ),
    "wind": Pattern(
        Text("Internal wind", "内风"),
        Text("if this is new, see a doctor at once", "如为新近出现，请立即就医"),
        ("deviated|stiff", "trembling red"),
        "trembling",
    ),
    "ordinary": Pattern(Text("An ordinary tongue", "正常舌象"), Text("nothing that tradition remarks on", "未见异常")),
    "probably_ordinary": Pattern(
        Text("Probably an ordinary tongue", "舌象大致正常"), Text("nothing plainly out of the way", "未见明确异常")
    ),
}

# What an ordinary tongue must be seen to have.
ORDINARY = {
    "body_color": Text("light red body", "舌淡红"),
    "coating_thickness": Text("thin coating", "苔薄"),
    "coating_color": Text("white coating", "苔白"),
}

LIVER = Text("liver and gallbladder", "肝胆")
# The root stands for the whole lower burner. A yellow root is read as damp-heat there, not as a fault of the kidneys.
ORGANS = {
    "tip": Text("heart and lungs", "心肺"),
    "center": Text("spleen and stomach", "中焦脾胃"),
    "root": Text("lower burner", "下焦"),
    "left_edge": LIVER,
    "right_edge": LIVER,
}
AT_REGION = Text("{clue} ({region}: {organs})", "{clue}（{region}，候{organs}）")
OF_ORGANS = Text("{clue} ({organs})", "{clue}（候{organs}）")
EXPLAINED = Text("{reasons}: {meaning}", "{reasons}：{meaning}")
