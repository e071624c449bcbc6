"""Candidates, corrections and older model folders, apart from what any network says."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tonguescope import Analyzer, Finding, Mark
from tonguescope.signs import FINDINGS
from tonguescope.signs.amending import with_findings, with_marks
from tonguescope.signs.reading import from_probabilities

TOOTH = Mark("tooth_mark", (0, 0, 9, 9), ((0, 0), (9, 0), (9, 9)), 1.0)


def said(value, evidence="practitioner"):
    return Finding(value, (value,), None, evidence)


@pytest.mark.parametrize(
    ("name", "plausible", "expected"),
    [
        ("fissures", {"none", "severe"}, {"none", "mild", "severe"}),
        ("body_color", {"light_red", "crimson"}, {"light_red", "red", "crimson"}),
        ("body_color", {"red", "light_purple"}, {"red", "dusky", "light_purple"}),
        ("body_color", {"purple", "dark_purple"}, {"purple", "dark_purple"}),
        ("coating_color", {"white", "gray_black"}, {"white", "gray_black"}),
    ],
)
def test_candidates_on_a_scale_are_neighbours(name, plausible, expected):
    probabilities = {value: 0.4 if value in plausible else 0.02 for value in FINDINGS[name].values}
    assert set(from_probabilities(probabilities, plausible, "agreement", FINDINGS[name].scales).candidates) == expected


def test_peeling_corrected_to_none_loses_its_coverage(result):
    peeled = replace(result, measurements=result.measurements | {"peeled_coverage": 0.2})
    assert with_findings(peeled, {"peeling": said("none")}).measurements["peeled_coverage"] == 0


def test_a_detectors_marks_give_way_to_the_grade_and_a_persons_marks_move_it(result):
    smooth = with_findings(result, {"tooth_marks": said("none", "agreement")})
    detected = with_marks(smooth, ["tooth_mark"], [TOOTH] * 3, smooth.findings)
    drawn = with_marks(smooth, ["tooth_mark"], [TOOTH] * 3)
    seen = [
        (r.findings["tooth_marks"].value, r.marks.count(TOOTH), r.measurements["tooth_mark_count"])
        for r in (detected, drawn)
    ]
    assert seen == [("none", 0, 0), ("mild", 3, 3)]


def test_a_bare_tongue_is_not_greasy_unless_the_practitioner_says_both(result):
    bare = {"coating_thickness": said("none")}
    by_machine, by_hand = (
        with_findings(result, bare | {"greasiness": said("severe", who)}) for who in ("agreement", "practitioner")
    )
    assert (by_machine.findings["greasiness"].value, by_hand.findings["greasiness"].value) == ("none", "severe")


def test_a_version_1_folder_with_rebuilt_grades_still_gives_them(pixels, tmp_path):
    card = json.loads((Path(__file__).parent / "stored" / "custom-model-1" / "card.json").read_text("utf-8"))
    for name, head in card["heads"].items():
        if name.startswith(("body_color", "greasy")):
            head["bias"] = [0, 0, 500]
    (tmp_path / "card.json").write_text(json.dumps(card))
    findings = Analyzer(tmp_path).analyze(pixels).findings
    assert findings["body_color"].value in FINDINGS["body_color"].groups["dark"]
    assert (findings["greasiness"].value, findings["fissures"].value) == ("moderate", "severe")
    assert "red_tip" in findings
