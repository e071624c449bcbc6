"""The customary words of a one-line description, in the order in which they are said."""

from tonguescope.language.text import Text

BODY = Text("{color} tongue", "舌{color}")
COATING = Text("{thickness} {color}{greasy} coating", "苔{thickness}{color}{greasy}")
BARE = Text("no coating", "无苔")
GREASY = Text(" greasy", "腻")
RED_TIP = Text("red tip", "舌尖红")

# Values that are not here go unsaid.
REMARKS = {
    "shape": {"thin": Text("thin body", "舌体瘦"), "swollen": Text("swollen body", "舌体胖大")},
    "peeling": dict.fromkeys(("mild", "moderate"), Text("peeled in places", "苔有剥落")),
    "moisture": {"dry": Text("dry surface", "少津"), "watery": Text("wet surface", "水滑")},
    "tooth_marks": {
        "mild": Text("tooth marks at the edges", "边有齿痕"),
        "severe": Text("deep tooth marks at the edges", "边有明显齿痕"),
    },
    "fissures": {"mild": Text("fissures", "有裂纹"), "severe": Text("marked fissures", "裂纹明显")},
    "spots": {"mild": Text("red spots", "有点刺"), "severe": Text("many red spots", "点刺较多")},
    "petechiae": {"present": Text("petechiae", "有瘀点")},
    "underside_veins": {
        "normal": Text("normal underside veins", "舌下络脉正常"),
        "distended": Text("distended underside veins", "舌下络脉怒张"),
    },
}
