"""What `train` and `evaluate` say."""

from tonguescope.language.text import Text

WORDS = {
    "accuracy": Text("accuracy", "准确率"),
    "agreement": Text("agreement", "一致率"),
    "all": Text("all", "全部"),
    "boxes": Text("boxes", "框数"),
    "candidates": Text("candidates", "候选数"),
    "confusion": Text("true, called →", "真实＼判读"),
    "coverage": Text("candidates hold it", "候选含真值"),
    "custom": Text("yours", "你的模型"),
    "device": Text("device {name}", "设备 {name}"),
    "drawn": Text("{count} drawn", "共 {count} 个"),
    "finding": Text("finding", "项目"),
    "fold": Text("fold {number}", "第 {number} 折"),
    "kind_boxes": Text("{kind} boxes", "{kind} 框"),
    "kind_marks": Text("{kind} marks", "{kind} 标记"),
    "label": Text("label", "标签"),
    "mark": Text("mark", "标记"),
    "marks": Text("marks", "标记"),
    "nothing": Text("nothing of its own", "（无）"),
    "outline": Text("outline", "轮廓"),
    "photos": Text("photos", "照片数"),
    "sensitivity": Text("sensitivity", "灵敏度"),
    "several_raters": Text("photos with several raters", "多人评过的照片数"),
    "shipped": Text("shipped", "内置模型"),
    "specificity": Text("specificity", "特异度"),
    "the_outline": Text("the outline", "轮廓"),
    "tie": Text("raters tie", "平票"),
    "to": Text(" to ", "～"),
    "tongue IoU": Text("tongue IoU", "舌体 IoU"),
    "withheld": Text("withheld", "未判读"),
}
SENTENCES = {
    "patients": Text(
        "{photos} labelled photos, of {groups} patients.", "{photos} 张已标注照片，来自 {groups} 位患者。"
    ),
    "no_patients": Text(
        "{photos} labelled photos, of {groups} different photos, each taken for a patient of its own.",
        "{photos} 张已标注照片，其中 {groups} 张互不相同，各按一位患者计。",
    ),
    "unused": Text(
        "Columns left out, unless --finding names them: {names}.",
        "以下各列未采用，需要时请用 --finding 指定：{names}。",
    ),
    "corrections_only": Text(
        "The app's grades of {names} are all corrections. The shipped model is wrong on every one, so they cannot show "
        "another to be better. Confirm the grades that are right too, and export again.",
        "应用导出的 {names} 评级全是更正。内置模型在这些照片上必然全错，因此不能据此判断别的模型更好。"
        "请把判对的也确认后重新导出。",
    ),
    "sound": Text(
        "The labels are sound. To train on them, name a model folder with --out.",
        "标注没有问题。要开始训练，请用 --out 指定模型文件夹。",
    ),
    "majority": Text(
        "Always giving the commonest value would score {accuracy}.", "若一律判为最常见的值，准确率为 {accuracy}。"
    ),
    "ungraded": Text("None of these photos has this grade.", "这些照片都没有这一项的评级。"),
    "left_out": Text(
        "Left out {count} photos of patients whom the model was trained on, known by their ids or their photos.",
        "有 {count} 张照片的患者参与过该模型的训练（按编号或照片识别），已排除。",
    ),
    "held_out": Text(
        "# On the held-out photos\n\nThey also tuned the model, so test it on others too.",
        "# 留出照片上的结果\n\n这些照片也用于调校模型，请另用别的照片再测。",
    ),
    "gives": Text("The model gives {names}.", "该模型给出：{names}。"),
    "shipped_stays": Text(
        "The held-out photos do not show yours to be as good, so the shipped model stays for {names}.",
        "留出照片未能表明你的模型同样好，因此 {names} 仍用内置模型。",
    ),
}
