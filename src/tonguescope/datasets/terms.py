"""Our terms, as people spell them in either language."""

from tonguescope.datasets.text import tidy_name
from tonguescope.language import Text
from tonguescope.signs import FINDINGS, MARKS

OUTLINE = "tongue"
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
# TonguExpert's words. Its `dark` stands for our five darker colours together.
COARSE_VALUES = {"body_color": {"light": "pale", "regular": "light_red", "dark": "dark"}}
CHINESE_ENDINGS = ("", "舌", "苔", "色")


def spellings(terms: dict[str, Text], others: dict[str, str]) -> dict[str, str]:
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
    return KINDS.get(tidy_name(label), tidy_name(label))


def value_named(finding: str, cell: str) -> str | None:
    """None if it is not a value of this finding of ours."""
    return VALUES[finding].get(tidy_name(cell))
