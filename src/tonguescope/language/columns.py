"""What people call the columns of a list of photos, and what they write where they have no value."""

SPELLINGS = {
    "photo": "image file filename file_name path image_path 照片 图片 图像 文件 文件名 路径 圖片 圖像 檔案 檔名 路徑",
    "patient": "patient_id subject subject_id person 患者 患者编号 病人 受试者 患者編號 受試者",
    "rater": "annotator reader doctor 评分者 标注者 医生 医师 評分者 標註者 醫生 醫師",
    "device": "camera 设备 相机 設備 相機",
    "split": "subset 划分 劃分",
    "mask": "掩膜 掩码 遮罩",
}
COLUMN_OF = {spelling: column for column, spellings in SPELLINGS.items() for spelling in spellings.split()}

# As `tidy_name` spells them, so a hyphen is an underscore.
PLACEHOLDERS = {
    *("", "_", "—", "–", "−", "/", "?", "na", "n/a", "n.a", "nan", "null", "缺失", "不详", "不詳"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}
# The group that others are compared with, if one has such a name.
REFERENCE_GROUPS = {
    *("control", "controls", "healthy", "normal", "placebo", "baseline", "before", "pre", "no", "none", "negative"),
    *("对照", "对照组", "健康", "健康组", "健康对照", "正常", "正常组", "安慰剂", "基线", "治疗前", "否", "无", "阴性"),
    *("對照", "對照組", "健康組", "健康對照", "正常組", "安慰劑", "基線", "治療前", "無", "陰性"),
}
