"""What people call the columns of a list of photos."""

SPELLINGS = {
    "photo": "image file filename file_name path image_path 照片 图片 图像 文件 文件名 路径",
    "patient": "patient_id subject subject_id person 患者 患者编号 病人 受试者",
    "rater": "annotator reader doctor 评分者 标注者 医生 医师",
    "device": "camera 设备 相机",
    "split": "subset 划分",
    "mask": "掩膜 掩码",
}
COLUMN_OF = {spelling: column for column, spellings in SPELLINGS.items() for spelling in spellings.split()}
