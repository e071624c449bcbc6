"""Terms that several signs share, the regions, and the kinds of evidence."""

from tonguescope.language.text import Text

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

PRESENCE = {"none": NONE, "present": Text("present", "有")}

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
    "practitioner": Text("practitioner", "医师判定"),
}
