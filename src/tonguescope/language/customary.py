"""The customary words of a one-line description. Each table is in the order in which its entries are said."""

from tonguescope.language.text import Text

# The body's colour
BODY = Text("{color} tongue", "舌{color}")
UNSURE_BODY = Text("body colour uncertain", "舌色待定")
REDS = {"red", "crimson"}
PURPLES = {"light_purple", "purple", "dark_purple"}
DARK_RED, PALE_DUSKY = Text("dusky red", "暗红"), Text("pale, dusky", "淡暗")
# The textbook has a word for a colour that lies between these.
BLENDS = (
    (REDS, Text("deep red", "红绛")),
    (PURPLES, Text("purple", "紫")),
    ({"dusky", "red", "crimson"}, DARK_RED),
    ({"dusky", "pale", "light_purple"}, PALE_DUSKY),
    ({"dusky", *PURPLES}, Text("dusky purple", "紫暗")),
)
# A colour that may be no more than the ordinary one.
TINGES = {
    "pale": Text("palish", "偏淡"),
    **dict.fromkeys(REDS, Text("reddish", "偏红")),
    "dusky": Text("somewhat dusky", "偏暗"),
    **dict.fromkeys(PURPLES, Text("purplish", "偏紫")),
}
# By whether the tip is red, and the edges: on a tongue that is not red elsewhere, and on one that is.
RED_PARTS = {
    (True, False): (Text("red tip", "舌尖红"), Text("reddest at the tip", "以舌尖为甚")),
    (False, True): (Text("red edges", "舌边红"), Text("reddest at the edges", "以舌边为甚")),
    (True, True): (Text("red tip and edges", "舌边尖红"), Text("reddest at the tip and edges", "以边尖为甚")),
}

# The rest of the body. Values run from the slightest, and those that are not here go unsaid.
BODY_REMARKS = {
    "tough": {"present": Text("tough body", "舌质苍老")},
    "tender": {"present": Text("tender body", "舌质娇嫩")},
    "shape": {"thin": Text("thin body", "舌体瘦薄"), "swollen": Text("swollen body", "舌体胖大")},
    "tooth_marks": {
        "mild": Text("tooth marks at the edges", "边有齿痕"),
        "severe": Text("deep tooth marks at the edges", "边有明显齿痕"),
    },
    "fissures": {"mild": Text("fissures", "有裂纹"), "severe": Text("marked fissures", "裂纹明显")},
    "spots": {"mild": Text("red spots", "有点刺"), "severe": Text("many red spots", "点刺较多")},
    "petechiae": {"present": Text("petechiae", "有瘀点")},
    "stasis_patches": {"present": Text("stasis patches", "有瘀斑")},
    "flaccid": {"present": Text("flaccid", "舌体痿软")},
    "stiff": {"present": Text("stiff", "舌体强硬")},
    "deviated": {"present": Text("deviated to one side", "舌体歪斜")},
    "straight": {"present": Text("put out straight", "伸舌居中")},
    "trembling": {"present": Text("trembling", "舌体颤动")},
    "shortened": {"present": Text("shortened", "舌体短缩")},
}

# The coating
COATING = Text("{words} coating", "苔{words}")
LOCAL_COATING = Text("{words} coating {place}", "苔{place}{words}")
LOCALLY = Text("{words} {place}", "{place}{words}")
COLORED = Text("{color} in colour", "色{color}")
SCANT, MIRROR = Text("scant coating", "少苔"), Text("no coating, smooth as a mirror", "舌面光滑无苔")
THICKNESSES = {"none": Text("scant", "少"), "thin": Text("thin", "薄"), "thick": Text("thick", "厚")}
UNSURE_THICKNESSES = {"none": Text("rather scant", "偏少"), "thick": Text("rather thick", "偏厚")}
FAINT_YELLOW = Text("light yellow", "微黄")
GREASY, SLIGHTLY_GREASY, CURDY = Text("greasy", "腻"), Text("slightly greasy", "略腻"), Text("curdy", "腐")
PEELED, PEELED_IN_PATCHES = Text("partly peeled", "有剥落"), Text("patchily peeled", "花剥")
COATING_PLACES = {
    "root": Text("at the root", "根部"),
    "center": Text("in the centre", "中部"),
}
LAST_REMARKS = {
    "moisture": {"dry": Text("dry surface", "少津"), "watery": Text("wet surface", "舌面水滑")},
    "underside_veins": {
        "normal": Text("normal underside veins", "舌下络脉正常"),
        "distended": Text("distended underside veins", "舌下络脉怒张"),
    },
}
OTHER_REMARK = Text("{name}: {value}", "{name}：{value}")

# What is likely there, but may not be, by finding or by finding and value.
POSSIBLY = Text("possibly {signs}", "疑似{signs}")
BODY_DOUBTS = {
    "red_tip": Text("a red tip", "舌尖偏红"),
    "shape thin": Text("a thin body", "瘦薄"),
    "shape swollen": Text("a swollen body", "胖大"),
    "tooth_marks": Text("tooth marks", "齿痕"),
    "fissures": Text("fissures", "裂纹"),
    "spots": Text("red spots", "点刺"),
    "petechiae": Text("petechiae", "瘀点"),
}
LAST_DOUBTS = {
    "greasiness": Text("a greasy coating", "腻苔"),
    "peeling": Text("peeling", "剥苔"),
    "moisture dry": Text("a dry surface", "少津"),
    "moisture watery": Text("a wet surface", "水滑"),
    "underside_veins": Text("distended underside veins", "舌下络脉怒张"),
}

COATING_FINDINGS = ("coating_color", "coating_thickness", "greasiness", "curdy_coating", "peeling", "mirror")
# The order of a table's rows. Any other sign follows these.
ORDER = ("body_color", "red_tip", "red_edges", *BODY_REMARKS, *COATING_FINDINGS, *LAST_REMARKS)
