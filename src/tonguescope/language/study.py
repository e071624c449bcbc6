"""The words of the study page."""

from tonguescope.language.phrases import PHRASES
from tonguescope.language.text import Text

STUDY = {
    **{key: PHRASES[key] for key in ("body", "coating", "limits")},
    "title": Text("Study", "研究概览"),
    "photos": Text("photos", "张照片"),
    "usable": Text("usable", "可用"),
    "unusable": Text("unusable", "不可用"),
    "error": Text("unreadable", "无法读取"),
    "duplicates": Text("duplicates", "重复"),
    "sheet": Text("Least sure first", "最不确定的照片"),
    "sheet_note": Text(
        "Up to {count} photos with a tongue. The table's “sureness” column ranks them all.",
        "最多显示 {count} 张有舌的照片。表格的 sureness 列给出全部排序。",
    ),
    "findings": Text("Findings", "各项所见的分布"),
    "findings_note": Text("Duplicates and withheld findings are left out.", "不含重复照片和未予判定的项目。"),
    "failures": Text("Failures by reason", "不可用的原因"),
    "failures_note": Text(
        "A photo with no tongue is shown blurred, as it may be of a face.", "没有舌的照片可能含有人脸，故以模糊图显示。"
    ),
    "no_failures": Text("Every photo is usable.", "所有照片均可用。"),
    "devices": Text("Devices", "设备比较"),
    "device": Text("Device", "设备"),
    "by_folder": Text(
        "The list has no “device” column, so each folder counts as one.",
        "清单没有 device 列，故每个文件夹视为一台设备。",
    ),
    "no_devices": Text(
        "To compare 2 to 12 devices, give each a folder, or list the photos with a “device” column. "
        "Each needs ten usable photos.",
        "如需比较 2 至 12 台设备，请各放一个文件夹，或在清单中加入 device 列。每台至少需要十张可用照片。",
    ),
    "surround": Text("Lips and skin", "唇与皮肤"),
    "seen": Text("Mean colour, as seen", "所见平均颜色"),
    "levelled": Text("With the skin made alike", "统一肤色后"),
    "gap": Text("Mean ΔE00 between devices", "设备间平均色差 ΔE00"),
    "colors_note": Text(
        "A camera moves the skin's colour with the tongue's. A gap that closes when the skin is made alike is the "
        "camera's, unless the groups' skin really differs. Calibrate each device to remove it.",
        "相机会使肤色与舌色一同偏移。统一肤色后消失的差异来自相机（除非各组肤色本就不同）。校准各台设备即可消除。",
    ),
    "alike": Text("No clear difference", "无明显差异"),
    "same_patients": Text("The camera: the same patients differ", "相机所致：同一批患者结果不同"),
    "follows_skin": Text("The camera: the skin shifts too", "相机所致：肤色一同偏移"),
    "patients": Text("Likely the patients: those seen on both agree", "多为患者差异：同一批患者结果一致"),
    "unclear": Text(
        "Camera or patients: photograph twenty on both to tell", "相机或患者：让二十人在各设备上都拍一次即可区分"
    ),
}
