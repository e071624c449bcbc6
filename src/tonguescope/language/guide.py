"""The words of the guide to the signs and to taking photos. Paragraphs are Markdown."""

from tonguescope.language.text import Text

GUIDE = {
    "title": Text("Reading a tongue report", "看懂舌象报告"),
    "opening": Text(
        "This guide shows what each sign in a report looks like, and how to put a bad photo right. Every picture is "
        "drawn, and exaggerates its sign. tonguescope describes what a photo shows. It makes no diagnosis, and your "
        "own grade always replaces its grade.",
        "本指南说明报告中每项所见是什么样子，以及照片不合格时如何重拍。所有图片均为绘制的示意图，特征有所夸张。"
        "tonguescope 只描述照片所见，不作诊断；医师的判定始终优先于软件的判定。",
    ),
    "line": Text("The description", "舌象描述"),
    "line_text": Text(
        "The line follows the textbook: the body's colour, shape, tooth marks, fissures, spots and stasis, then the "
        "coating. “Possibly” marks a sign that is likely there but may not be. A sign that is probably absent is left "
        "out. In the table, “A or B” means that the photo cannot tell them apart, and the likelier stands first.",
        "描述按教材顺序书写：先写舌质（舌色、舌形、齿痕、裂纹、点刺、瘀点），再写舌苔。“疑似”表示多半存在但不能肯定；"
        "多半不存在的不写。表格中的“甲或乙”表示仅凭照片无法区分，可能性大的排在前面。",
    ),
    "evidence_text": Text(
        "The last column of the table says what stands behind each finding. Trust most what was tested against "
        "people's grades. Testing against a model's grades shows agreement with that model, and not accuracy. A "
        "measured finding follows a fixed cut-off that no practitioner has checked.",
        "表格最后一列说明每项所见的依据。“经人工分级检验”的最可信。“经模型分级比对”只说明与另一个模型的判断一致，"
        "不等于准确。“按既定阈值测量”是按固定标准划分的，未经医师核对。",
    ),
    "tongue": Text("The top of the tongue", "舌面"),
    "underside": Text("The underside", "舌下"),
    "face": Text("The face", "面部"),
    "added": Text("Signs that you can add", "可由医师补充的所见"),
    "added_text": Text(
        "One photo cannot show these reliably. Add them yourself, and they join the description and the traditional "
        "reading. The only one that is also measured is deviation, which is named from {degrees}°.",
        "以下各项难以凭一张照片可靠判断，可由医师补充，补充后会写入舌象描述和传统解读。其中只有歪斜也由软件测量，"
        "偏斜达 {degrees}° 才会写出。",
    ),
    "photos": Text("Photos that need taking again", "需要重拍的照片"),
    "photos_text": Text(
        "Ask the patient to face a window or a white lamp, open wide, and put the tongue out flat with its tip down. "
        "Take the photo within a few seconds, as a tongue that is held out darkens. A problem withholds only the "
        "findings that it undermines, and you can still grade those yourself.",
        "请患者面向窗户或白光灯，张大嘴，自然伸舌，舌面平展，舌尖略向下。伸舌过久舌色会变暗，请在几秒内拍完。"
        "照片有问题时，只有受影响的项目不予判定，这些项目仍可由医师自行判定。",
    ),
    "example": Text("Example", "示例"),
    "problem": Text("Problem", "问题"),
    "advice": Text("What to do", "怎么办"),
    "name": Text("Sign", "名称"),
}

# What a practitioner should know before trusting a finding. A sign need not have a note.
SIGN_NOTES = {
    "body_color": Text(
        "It is judged at the edges and tip, where no coating hides it. The lamp and the camera change it more than "
        "any other sign, so use a colour chart when it matters.",
        "以舌边、舌尖等无苔覆盖处为准。舌色最易受灯光和相机影响，需要准确判断或前后对比时请使用色卡。",
    ),
    "red_tip": Text(
        "On a tongue that is red all over, the line says “reddest at the tip”.", "全舌皆红时，描述写作“以舌尖为甚”。"
    ),
    "shape": Text(
        "A tongue that is only partly out looks swollen, and one that is strained looks thin.",
        "伸舌不足时易显胖大，用力过度时易显瘦薄。",
    ),
    "tooth_marks": Text("Slight ones are easily missed in flat, frontal light.", "正面平光下，轻度齿痕不易看出。"),
    "fissures": Text(
        "A smooth groove along the midline is normal, and is not counted. Some people are born with fissures.",
        "光滑的舌正中沟属正常结构，不算裂纹。也有人生来就有裂纹。",
    ),
    "spots": Text("The usual faint papillae are not counted.", "平常隐约可见的舌乳头不算点刺。"),
    "petechiae": Text(
        "Bits of food can look the same. Ask the patient to rinse.", "食物残渣可与之混淆，可请患者漱口后再看。"
    ),
    "coating_color": Text(
        "Coffee, tea, berries, sweets and medicines stain it. Ask, since a photo cannot tell.",
        "咖啡、茶、浆果、糖果和药物都会染苔。照片无法分辨，请询问患者。",
    ),
    "coating_thickness": Text(
        "Eating and brushing thin it. If a thick or yellow coating keeps to the root or centre, the line says so.",
        "进食和刷舌会使舌苔变薄。厚苔或黄苔局限于舌根或舌中时，描述会写明部位。",
    ),
    "greasiness": Text(
        "A photo cannot show whether it wipes off, so a curdy coating may be read as greasy.",
        "照片看不出能否刮去，因此腐苔可能被判为腻苔。",
    ),
    "peeling": Text("With two patches or more, the line says “patchily peeled”.", "剥落有两处以上时，描述写作“花剥”。"),
    "moisture": Text(
        "A flash makes a tongue look wetter, and soft light makes it look drier.", "闪光灯下易显水滑，柔光下易显偏干。"
    ),
    "underside_veins": Text(
        "This is experimental, and is read only when you say that the photo shows the underside.",
        "此项为试验功能，只有指明照片为舌下时才会判定。",
    ),
    "complexion": Text(
        "Skin tone itself is never a finding, so this needs an earlier photo of the same person.",
        "肤色本身不算异常，因此需要同一人以前的照片作对照。",
    ),
    "lip_color": Text("Ask the patient to remove lipstick.", "请患者先擦去口红。"),
    "face_gloss": Text("Hard light and oily skin raise it.", "强光直射或皮肤油腻时会偏高。"),
}
