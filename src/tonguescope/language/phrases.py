"""The words of the terminal and the report."""

from tonguescope.language.text import Text

OR = Text(" or ", "或")
AND = Text(" and ", "、")
COMMA = Text(", ", "，")
LIST = Text(", ", "、")
SPACE = Text(" ", "")

PHRASES = {
    "title": Text("Tongue inspection", "舌象观察报告"),
    "usable": Text("The photo is usable.", "照片可用。"),
    "unusable": Text("Please take the photo again.", "请重新拍摄。"),
    "finding": Text("Finding", "项目"),
    "value": Text("Seen", "所见"),
    "measure": Text("Measure", "测量"),
    "evidence": Text("Evidence", "依据"),
    "tongue": Text("Tongue", "舌象"),
    "face": Text("Face", "面象"),
    "body": Text("Body", "舌质"),
    "coating": Text("Coating", "舌苔"),
    "outline": Text("Outline", "舌轮廓"),
    "region": Text("Face region", "面部区域"),
    "for": Text("For the grade", "支持该分级"),
    "against": Text("Against it", "不支持"),
    "no_baseline": Text("cannot be told from one photo", "仅凭一张照片无法判断"),
    "no_tongue": Text("No tongue was found.", "未找到舌头。"),
    "tradition": Text("Traditional reading (tradition, not diagnosis)", "传统解读（传统说法，并非诊断）"),
    "no_tradition": Text(
        "The signs are too slight or too unsure for tradition to read a pattern in them.",
        "所见轻微或尚不确定，不足以提示某一证候。",
    ),
    "doubt": Text("“A or B” means that the photo cannot tell them apart.", "“甲或乙”表示仅凭照片无法区分。"),
    "stains": Text("Coffee, berries, sweets and brushing change the coating.", "咖啡、浆果、糖果和刷舌都会改变舌苔。"),
    "limits": Text(
        "This describes what a photo shows. It is not a diagnosis, and it does not screen for ulcers or "
        "cancer. See a doctor about any sore, lump or patch that lasts over two weeks.",
        "本报告只描述照片所见，不是诊断，也不筛查溃疡或癌症。如有溃疡、肿块或斑块持续两周以上，请就医。",
    ),
    "patient": Text("Patient", "姓名"),
    "number": Text("No.", "编号"),
    "age": Text("Age", "年龄"),
    "date": Text("Date", "日期"),
    "doctor": Text("Practitioner", "医师"),
    "signature": Text("Signature", "签名"),
    "meaning": Text("What this is", "说明"),
    "plain_photo": Text("As photographed", "原图"),
    "marked_photo": Text("With the signs marked", "标注图"),
    "last_visit": Text("Last visit", "上次就诊"),
    "region_colors": Text("Colour", "各部测得的颜色"),
    "withheld": Text("Not read from this photo:", "本照片未予判定："),
    "drawn": Text("This is a drawn phantom, not a photo of a person.", "这是绘制的模型图，不是真人照片。"),
    "saved": Text("Saved in {folder}", "已保存到 {folder}"),
    "unused_chart": Text(
        "A chart was seen, but it fitted badly and was not used.", "发现了色卡，但拟合不佳，未予使用。"
    ),
    "chart_error": Text("Error left: ΔE {error:.1f}.", "剩余色差 ΔE {error:.1f}。"),
}

COLOR_METHODS = {
    "chart": Text("Colour was corrected with the chart in the photo.", "已用照片中的色卡校正颜色。"),
    "white": Text("Colour was balanced on a white or grey card.", "已用白卡或灰卡校正白平衡。"),
    "profile": Text("Colour was corrected with this device's profile.", "已用本设备的色彩配置校正颜色。"),
    "estimated": Text("Colour was corrected with an estimated profile.", "已用估算的色彩配置校正颜色。"),
    "gray_world": Text("Colour was balanced on the photo's average.", "已按全图平均色校正白平衡。"),
    "none": Text("Colour is as the camera saw it, with no chart.", "未使用色卡，颜色为相机所见。"),
}
