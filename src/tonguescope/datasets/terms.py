"""The one set of synonyms: findings, values, marks and splits, as people spell them in either language."""

import re
import unicodedata
from collections.abc import Collection

from tonguescope.datasets.text import tidy_name
from tonguescope.language import Text
from tonguescope.models.layout import CLASS_OF
from tonguescope.signs import FINDINGS, MARKS

OUTLINE = "tongue"
# The tools' `_background_` and `__ignore__`, tidied. They are no kinds of mark, nor is a class with no name.
BACKGROUND = {"_background_", "_ignore_", ""}
OTHER_NAMES = {
    "body_color": "tongue_color tongue_colour 舌质颜色 舌质色",
    "coating_color": "coat_color 舌苔颜色",
    "coating_thickness": "thickness 舌苔厚薄 厚薄",
    "fissures": "fissure cracks crack 裂纹舌",
    "tooth_marks": "tooth_mark toothmarks teeth_marks 齿痕舌 齿印",
    "petechiae": "瘀点 瘀斑",
}
OTHER_KINDS = {
    OUTLINE: "outline tongue_body 舌 舌头 舌体 舌轮廓",
    "fissure": "fissures crack cracks",
    "tooth_mark": "tooth_marks toothmark teeth_mark 齿印",
    "spot": "spots",
    "petechia": "petechiae",
}
OTHER_VALUES = {
    "none": "no absent 没有 否",
    "mild": "light slight 轻 轻微",
    "moderate": "中",
    "severe": "重 严重",
    "present": "yes 是",
}
# A three-step scale of body colour, whose `dark` stands for all of our darker colours together.
COARSE_VALUES = {"body_color": {"light": "pale", "regular": "light_red", "dark": "dark"}}
CHINESE_ENDINGS = ("", "舌", "苔", "色")
CUSTOM_SYNONYMS = {"y": "yes", "true": "yes", "是": "yes", "n": "no", "false": "no", "否": "no"}
DASHES = str.maketrans("—–−", "---")
OTHER_SPLITS = {
    "train": "training 训练 训练集",
    "validation": "val valid 验证 验证集",
    "test": "testing 测试 测试集",
}
SPLIT_OF = {spelling: split for split, others in OTHER_SPLITS.items() for spelling in (split, *others.split())}


def spellings(terms: dict[str, Text], others: dict[str, str]) -> dict[str, str]:
    """Map every spelling of each term to its key."""
    return {
        tidy_name(spelling): key
        for key, text in terms.items()
        for spelling in (key, text.en, text.zh, *others.get(key, "").split())
    }


NAMES = spellings({name: term.name for name, term in FINDINGS.items()}, OTHER_NAMES)
KINDS = spellings({OUTLINE: Text("tongue", "舌")} | {kind: term.name for kind, term in MARKS.items()}, OTHER_KINDS)
VALUES = {
    name: {
        spelling + ending: value
        for spelling, value in spellings(term.values, OTHER_VALUES).items()
        for ending in CHINESE_ENDINGS
        if not (ending and spelling.isascii())
    }
    | COARSE_VALUES.get(name, {})
    for name, term in FINDINGS.items()
}


def finding_named(heading: str) -> str:
    """Our name for a finding; for one that we do not have, the heading, tidied."""
    return NAMES.get(tidy_name(heading), tidy_name(heading))


def kind_named(label: str) -> str:
    """Our name for a kind of mark; for one that we do not have, the label, tidied."""
    return KINDS.get(tidy_name(label), tidy_name(label))


def value_named(finding: str, cell: str) -> str | None:
    """The value of a finding of ours that a cell spells, or None."""
    return VALUES[finding].get(tidy_name(cell))


def split_named(name: str) -> str:
    """The split that a cell or a folder's name spells, or empty."""
    return SPLIT_OF.get(tidy_name(name), "")


def custom_value(cell: str) -> str:
    """One spelling of a custom finding's value. A grade of 1 is also saved as 1.0, and a sign is part of its value."""
    cell = unicodedata.normalize("NFKC", cell).strip().translate(DASHES)
    if re.fullmatch(r"[+±/ -]+", cell):
        return cell.replace(" ", "")
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d{1,2})?", cell):
        return f"{float(cell.replace(',', '.')):g}"
    return CUSTOM_SYNONYMS.get(tidy_name(cell), tidy_name(cell).replace("|", "/"))


def coarser_values(finding: str, labelled: Collection[str]) -> dict[str, str]:
    """Map each of our values that these labels do not tell apart to the one that stands for it."""
    is_coarse = {"body_color": "dark" in labelled, "coating_color": "gray_white" not in labelled}.get(finding)
    return {value: CLASS_OF[value] for value in FINDINGS[finding].values if value in CLASS_OF} if is_coarse else {}
