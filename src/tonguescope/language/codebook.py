"""What each column of a study's table is called, in words."""

import re

from tonguescope.language.phrases import PHRASES
from tonguescope.language.terms import FACE_REGIONS, TONGUE_REGIONS
from tonguescope.language.text import Text

COLUMN_MEANINGS = {
    "photo": Text("The photo, as listed or found", "照片（清单中或文件夹中的名称）"),
    "listed": Text("Your own column {name}", "您自己的 {name} 列"),
    "status": Text("usable, unusable or error", "usable 可用，unusable 不可用，error 无法读取"),
    "reason": Text("The photo's problems, parted by |, or the error", "照片的问题（以 | 分隔）或出错原因"),
    "duplicate_of": Text("The earlier photo of which this is a copy", "与之重复的前一张照片"),
    "corrected": Text("The parts that came from your corrections", "采用了人工修正的部分"),
    "description": Text("The customary one-line description", "舌象描述"),
    "sureness": Text(
        "A score from 0 to 1 for ranking photos; not a probability", "用于排序的把握度（0 至 1），不是概率"
    ),
    "width": Text("The upright photo's width in pixels", "摆正后照片的宽度（像素）"),
    "height": Text("The upright photo's height in pixels", "摆正后照片的高度（像素）"),
    "camera_model": Text("The camera that the photo's EXIF data names", "照片 EXIF 中记录的相机型号"),
    "color_method": Text("How colour was corrected", "颜色校正方法"),
    "color_error": Text("The colour error left after correction, as ΔE00", "校正后的剩余色差 ΔE00"),
    "color_profile": Text("The device profile that was used", "所用的设备色彩配置"),
    "mask_file": Text("The tongue's mask, with --masks", "舌体掩膜文件（使用 --masks 时）"),
    "picture_file": Text("The marked picture, with --pictures", "标注图文件（使用 --pictures 时）"),
    "sha256": Text("The photo file's checksum", "照片文件的校验和"),
}
FINDING_PARTS = {
    "candidates": Text("{finding}: values not ruled out, best first", "{finding}：不能排除的取值，最可能的在前"),
    "probability": Text("{finding}: probability of the value given", "{finding}：所给取值的概率"),
    "value": Text("{finding}: probability of {value}", "{finding}：为“{value}”的概率"),
}
VERSION_OF = Text("The version of {name}", "{name} 的版本")
COUNT_OF = Text("{mark} count", "{mark}个数")

PLACE_NAMES = {
    **TONGUE_REGIONS,
    **FACE_REGIONS,
    **{key: PHRASES[key] for key in ("body", "coating")},
    "tongue": Text("whole tongue", "全舌"),
    "surround": Text("lips and skin", "唇与皮肤"),
    "skin": Text("facial skin", "面部皮肤"),
    "eye_white": Text("white of the eye", "巩膜"),
}
AXES = {"l": Text("lightness L*", "明度 L*"), "a": Text("redness a*", "红度 a*"), "b": Text("yellowness b*", "黄度 b*")}
MEASURE_NAMES = {
    "outline_sureness": Text("outline sureness", "轮廓把握度"),
    "tip_redness": Text("tip redness", "舌尖偏红程度"),
    "purpleness": Text("purpleness", "偏紫程度"),
    "yellow_coverage": Text("yellow coating coverage", "黄苔覆盖率"),
    "black_coverage": Text("black coating coverage", "黑苔覆盖率"),
    "coating_darkness": Text("coating darkness", "舌苔偏暗程度"),
    "coating_coverage": Text("coating coverage", "舌苔覆盖率"),
    "thick_coverage": Text("thick coating coverage", "厚苔覆盖率"),
    "winkel_index": Text("Winkel index", "温克尔舌苔指数"),
    "greasiness_index": Text("greasiness index", "腻苔指数"),
    "peeled_coverage": Text("peeled coverage", "剥苔面积比"),
    "highlight_coverage": Text("highlight coverage", "反光面积比"),
    "fissure_total_length": Text("total fissure length", "裂纹总长"),
    "fissure_max_length": Text("longest fissure", "最长裂纹"),
    "fissure_max_width": Text("widest fissure", "最宽裂纹"),
    "hull_deficit": Text("dents in the outline", "轮廓凹陷比"),
    "width_to_length": Text("width to length", "宽长比"),
    "fullness": Text("fullness", "饱满度"),
    "deviation": Text("deviation", "歪斜角度"),
    "vein_width": Text("vein width", "络脉宽度"),
    "vein_length": Text("vein length", "络脉长度"),
    "complexion_shift": Text("complexion shift", "面色偏移"),
    "lip_redness": Text("lip redness", "唇红程度"),
    "gloss_index": Text("gloss index", "光泽指数"),
}
UNITS = {
    "share, 0 to 1": "比例，0 至 1",
    "tongue widths": "舌宽的倍数",
    "count": "个",
    "stops": "档",
    "ratio": "比值",
    "degrees": "度",
    "ΔE76, L* weighted 0.6": "ΔE76，L* 权重 0.6",
}


def measure_name(key: str) -> Text:
    """A measurement's name. One that has none here is called by its column."""
    name = MEASURE_NAMES.get(key)
    for place, where in PLACE_NAMES.items():
        part = key.removeprefix(f"{place}_")
        if part != key and (what := AXES.get(part.removeprefix("lab_")) or MEASURE_NAMES.get(part)):
            name = name or Text(f"{where.en}, {what.en}", f"{where.zh}{what.zh}")
    return Text(name.en[:1].upper() + name.en[1:], name.zh) if name else Text(key, key)


def unit_name(unit: str) -> Text:
    return Text(unit, UNITS.get(unit) or re.sub(r"(?<=\d) to (?=\d)", " 至 ", unit))
