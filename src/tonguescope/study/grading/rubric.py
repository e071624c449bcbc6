"""What the raters are asked."""

import re
from dataclasses import dataclass, field
from typing import Any

from tonguescope.datasets.grade_tables import BOOKKEEPING
from tonguescope.datasets.tables import is_blank
from tonguescope.datasets.terms import OUTLINE, custom_value, finding_named, kind_named
from tonguescope.language.columns import COLUMN_OF
from tonguescope.signs import FINDINGS, sign_of
from tonguescope.signs.sign import Sign
from tonguescope.study.refusals import refusal

MOST_VALUES = 9  # one for each digit key
LOOK_COLUMNS = ("occasion", "seconds", "time", "boxes", "sha256")  # which stand beside the findings in looks.csv


@dataclass(frozen=True)
class Rubric:
    findings: list[str] = field(default_factory=lambda: [key for key in FINDINGS if FINDINGS[key].part == "tongue"])
    kinds: list[str] = field(default_factory=list)  # of mark, to draw boxes around
    custom: dict[str, list[str]] = field(default_factory=dict)  # the values of every custom finding asked so far

    def sign(self, finding: str) -> Sign[Any]:
        return sign_of(finding, self.custom.get(finding, ()))

    def revised(self, findings: list[str], kinds: list[str]) -> "Rubric":
        """The rubric that these options ask for. Each finding is a name of ours, or `name=value,value`."""
        if not (findings or kinds):
            return self
        asked, custom = [], dict(self.custom)
        for option in findings:
            name, *scale = re.split("[=＝]", option, maxsplit=1)
            asked.append(key := finding_named(name))
            if scale:
                custom[key] = custom_scale(key, scale[0])
            elif key not in FINDINGS and key not in custom:
                raise refusal("unknown_finding", name=name, names=", ".join(FINDINGS))
        marks = list(dict.fromkeys(map(kind_named, kinds)))
        if OUTLINE in marks or "" in marks:
            raise refusal("outline_is_no_box")
        return Rubric(list(dict.fromkeys(asked)) or self.findings, marks, custom)


def custom_scale(finding: str, scale: str) -> list[str]:
    """A custom finding's values. Raises unless `train` would read the finding, and tell its values apart."""
    if COLUMN_OF.get(finding, finding) in (*FINDINGS, *BOOKKEEPING, *LOOK_COLUMNS) or not re.fullmatch(r"\w+", finding):
        raise refusal("reserved_finding", name=finding)
    values = [value.strip() for value in re.split("[,，、]", scale)]
    distinct = {custom_value(value) for value in values if not is_blank(value) or (value == "-" and "+" in values)}
    if not 2 <= len(values) == len(distinct) <= MOST_VALUES:
        raise refusal("faulty_scale", name=finding, most=MOST_VALUES)
    return values
