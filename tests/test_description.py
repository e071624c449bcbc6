import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tongues import tongue

from tonguescope import Finding, Quality, render
from tonguescope.language import Text, customary
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.tradition import CLUES, PATTERNS
from tonguescope.render.wording import finding_rows, tradition_lines
from tonguescope.signs import FINDINGS, MARKS

USUAL = "body=light_red coat=thin color=white"

LINES = {
    # The body comes first, and the coating's words keep their customary order.
    f"{USUAL} greasy=none moisture=moist teeth=none shape=normal": "舌淡红，苔薄白",
    f"{USUAL} teeth=mild": "舌淡红，边有齿痕，苔薄白",
    "body=pale shape=swollen teeth=severe coat=thin color=white moisture=watery": (
        "舌淡白，舌体胖大，边有明显齿痕，苔薄白，舌面水滑"
    ),
    "petechiae=present spots=mild fissures=severe teeth=mild shape=thin body=purple": (
        "舌紫，舌体瘦薄，边有齿痕，裂纹明显，有点刺，有瘀点"
    ),
    "body=red coat=thin color=yellow": "舌红，苔薄黄",
    "body=crimson coat=none moisture=dry fissures=mild": "舌绛，有裂纹，少苔，少津",
    "coat=thick color=white greasy=moderate": "苔白厚腻",
    "coat=thick color=yellow greasy=severe": "苔黄厚腻",
    "coat=thick color=gray_black": "苔灰黑而厚",
    "coat=thick color=black_yellow greasy=moderate": "苔焦黄而厚腻",
    "coat=thin color=gray_white": "苔灰白而薄",
    "coat=thin color=light_yellow": "苔薄微黄",
    "coat=thin color=white greasy=mild": "苔薄白略腻",
    "coat=thin color=yellow greasy=moderate": "苔薄黄腻",
    "color=yellow greasy=moderate": "苔黄腻",
    "coat=thick": "苔厚",
    "coat=none color=yellow greasy=moderate": "少苔",
    "veins=distended": "舌下络脉怒张",
    "": "",
    # Where the coating lies
    "coat=thin color=yellow greasy=moderate yellow_coating@root:0.2": "苔薄，根部黄腻",
    "coat=thick color=white greasy=moderate thick_coating@root:0.13": "苔白，根部厚腻",
    "coat=thick color=yellow thick_coating@center:0.2 yellow_coating@center:0.3": "苔中部黄厚",
    "coat=thick color=yellow thick_coating@center:0.6 yellow_coating@root:0.2": "苔厚，根部黄",
    "coat=thick color=yellow greasy=severe thick_coating@root:0.2 yellow_coating@center:0.03": "苔黄，根部厚腻",
    "coat=thin color=yellow yellow_coating@center:0.7": "苔薄黄",
    "coat=thin color=yellow yellow_coating@center:0.1 yellow_coating@root:0.1": "苔薄黄",
    "coat=thin color=white peeling=mild peeled@tip:0.05": "苔薄白，有剥落",
    "coat=thin color=white peeling=moderate peeled@tip:0.1 peeled@root:0.1": "苔薄白，花剥",
    "peeling=moderate peeled@tip:0.1 peeled@root:0.1": "苔花剥",
    "coat=none peeling=mild": "苔少，有剥落",
    # A red tip
    f"{USUAL} tip=present": "舌淡红，舌尖红，苔薄白",
    "body=red tip=present": "舌红，以舌尖为甚",
    "body=red tip=present/none": "舌红",
    "body=light_red tip=present +red_edges": "舌淡红，舌边尖红",
    # Doubt
    "body=light_red petechiae=present/none": "舌淡红，疑似瘀点",
    "body=light_red petechiae=none/present": "舌淡红",
    f"{USUAL} teeth=mild/none fissures=mild/none spots=mild": "舌淡红，有点刺，疑似齿痕、裂纹，苔薄白",
    "teeth=severe/mild": "边有齿痕",
    "shape=swollen/normal": "疑似胖大",
    "body=red/light_red": "舌偏红",
    "body=light_red/pale": "舌淡红或偏淡",
    "body=red/crimson": "舌红绛",
    "body=light_red/pale/red": "舌色待定",
    "body=dusky": "舌暗",
    "body=dusky/red": "舌暗红",
    "body=pale/dusky": "舌淡暗",
    "body=purple/dusky": "舌紫暗",
    "coat=thin color=white/light_yellow": "苔薄，色白或微黄",
    "color=white/light_yellow greasy=mild": "苔白或微黄，略腻",
    "coat=thick color=white greasy=mild": "苔白厚而略腻",
    "coat=thin color=light_yellow/yellow": "苔薄黄",
    "coat=thick/thin color=white greasy=mild/none": "苔白偏厚，疑似腻苔",
    "coat=thin/thick color=white": "苔白",
    "coat=none/thin color=white": "苔偏少",
    "moisture=moist/dry": "",
    # The practitioner's word
    "coat=none! color=yellow greasy=severe peeling=moderate": "少苔",
    "coat=none color=white peeling=moderate!": "苔白，有剥落",
    "coat=none color=white greasy=moderate!": "苔白腻",
    "coat=none color=yellow!": "苔黄",
    "coat=none! color=yellow!": "苔少，色黄",
    "coat=thin! color=white peeling=mild +mirror": "舌面光滑无苔",
    "coat=thick color=white greasy=moderate +curdy_coating": "苔白厚腐",
    "body=pale shape=swollen +tender +trembling": "舌淡白，舌质娇嫩，舌体胖大，舌体颤动",
    "body=purple petechiae=none +stasis_patches": "舌紫，有瘀斑",
    "body=light_red deviation:-18": "舌淡红，舌体歪斜",
    "body=light_red deviation:12": "舌淡红",
    "body=light_red deviation:18 +straight": "舌淡红，伸舌居中",
}
ENGLISH_LINES = {
    f"{USUAL} teeth=mild": "Light red tongue, tooth marks at the edges, thin white coating",
    "body=red tip=present coat=thick color=yellow greasy=severe": (
        "Red tongue, reddest at the tip, thick yellow greasy coating"
    ),
    "coat=thin color=yellow greasy=moderate yellow_coating@root:0.2": "Thin coating, yellow and greasy at the root",
    "body=light_red/pale petechiae=present/none coat=none": (
        "Light red or palish tongue, possibly petechiae, scant coating"
    ),
}
READINGS = {
    USUAL: "ordinary",
    "body=light_red/red coat=thin color=white teeth=none/mild": "probably_ordinary",
    "coat=thin color=white": "",
    f"{USUAL} teeth=mild": "",
    f"{USUAL} fissures=mild": "",
    f"{USUAL} tip=present": "",
    f"{USUAL} greasy=mild": "",
    "body=light_red coat=thin color=light_yellow": "",
    "body=red/light_red": "",
    "body=red/crimson": "heat",
    "body=red coat=thick color=yellow greasy=moderate": "damp_heat",
    "body=red coat=none fissures=mild moisture=dry": "yin_deficiency",
    "body=pale shape=swollen teeth=mild": "qi_deficiency",
    "body=pale shape=swollen teeth=mild moisture=watery": "yang_deficiency",
    "body=pale shape=thin": "deficiency",
    "body=light_red shape=swollen teeth=mild": "spleen_deficiency",
    "body=pale coat=thick color=white greasy=moderate": "deficiency cold_damp",
    "body=light_red coat=thick color=white greasy=moderate": "dampness",
    "body=pale shape=swollen moisture=watery color=yellow greasy=moderate": "damp_heat qi_deficiency",
    "body=pale color=yellow": "heat deficiency",
    "color=gray_black": "extreme_cold_or_heat",
    "color=gray_black moisture=dry": "heat fluid_damage",
    "color=gray_black moisture=watery": "cold_damp",
    "body=dusky petechiae=present": "stasis",
    f"{USUAL} +curdy_coating": "food_or_phlegm",
    f"{USUAL} deviation:20": "",
    f"{USUAL} +deviated": "wind",
    "body=red coat=none! color=yellow greasy=severe": "yin_deficiency",
}


@pytest.mark.parametrize(("written", "line"), [*LINES.items(), *ENGLISH_LINES.items()])
def test_the_customary_line(written, line, result):
    chosen, added = tongue(result, written)
    assert render.describe(chosen, "en" if line and line.isascii() else "zh-CN", added) == line


@pytest.mark.parametrize(("others", "line"), [((0.25, 0.02), "舌暗红"), ((0.02, 0.2), "舌淡暗"), ((0.1, 0.1), "舌暗")])
def test_a_dusky_body_takes_the_shade_that_it_leans_to(others, line, result):
    probabilities = {"dusky": 1 - sum(others), "red": others[0], "pale": others[1]}
    dusky = replace(result, findings={"body_color": Finding("dusky", ("dusky",), probabilities, "agreement")})
    assert render.describe(dusky, "zh") == line


def test_an_angle_in_a_faulty_photo_is_not_called_deviation(result):
    chosen, _ = tongue(result, "body=red deviation:25")
    assert render.describe(replace(chosen, quality=Quality.of({"blurred"})), "zh") == "舌红"


def test_a_sign_with_no_customary_words_is_still_said(result, monkeypatch):
    sign = replace(FINDINGS["petechiae"], key="ulcers", name=Text("Ulcers", "舌疮"))
    monkeypatch.setitem(FINDINGS, "ulcers", sign)
    chosen, _ = tongue(result, "ulcers=present body=red")
    assert render.describe(chosen, "zh") == "舌红，舌疮：有"
    assert [row.name for row in finding_rows(chosen, "zh")] == ["舌色", "舌疮"]


@pytest.mark.parametrize(("written", "patterns"), READINGS.items())
def test_the_traditional_reading(written, patterns, result):
    assert list(render.traditional_reading(*tongue(result, written))) == patterns.split()


def test_a_pattern_gives_its_reasons_and_a_yellow_root_is_the_lower_burners(result):
    chosen, _ = tongue(result, "body=red color=yellow greasy=moderate yellow_coating@root:0.2")
    assert tradition_lines(chosen, "zh") == [("湿热", "舌红、苔黄（舌根，候下焦）、苔腻：湿与热相合")]


def test_the_tables_name_real_findings_values_marks_and_clues():
    values = {name: set(sign.values) for name, sign in FINDINGS.items()} | {key: {"present"} for key in ADDED_SIGNS}
    assert all(set(clue.values.split()) <= values[clue.finding] for clue in CLUES.values())
    assert all(MARKS[clue.mark].finding == clue.finding for clue in CLUES.values() if clue.mark)
    assert all(set(texts) <= values[name] for name, texts in (customary.BODY_REMARKS | customary.LAST_REMARKS).items())
    assert set(ADDED_SIGNS) <= set(customary.ORDER) <= set(values)
    used = {key for p in PATTERNS.values() for key in re.findall(r"\w+", " ".join([*p.rules, p.supported_by]))}
    assert used == set(CLUES)
    keys = list(PATTERNS)
    assert all(set(pattern.covers.split()) <= set(keys[keys.index(key) :]) for key, pattern in PATTERNS.items())


def any_finding(sign):
    machines = st.lists(st.sampled_from(list(sign.values)), min_size=1, max_size=3, unique=True).map("/".join)
    return st.one_of(machines, st.sampled_from(list(sign.values)).map("{}!".format)).map(f"{sign.key}={{}}".format)


@settings(max_examples=300)
@given(
    st.tuples(*(st.just("") | any_finding(sign) for sign in FINDINGS.values())),
    st.sampled_from(["", *(f"+{key}" for key in ADDED_SIGNS)]),
)
def test_no_result_gives_nonsense(result, findings, added):
    chosen, added = tongue(result, " ".join([*findings, added]))
    line = render.describe(chosen, "zh", added)
    assert not re.search(
        "[a-z{]|，，|，$|苔，|(无苔|少苔).*(剥|厚|苔薄)|舌红，舌尖红|而而",
        line.replace("少苔，", "少苔").replace("无苔，", "无苔"),
    )
    assert render.describe(chosen, "en", added).isascii()
    assert {"hot", "cold"} - {PATTERNS[key].nature for key in render.traditional_reading(chosen, added)}
    for name, finding in chosen.findings.items():
        words = customary.BODY_REMARKS.get(name, {}).get(finding.value)
        if words and finding.evidence == "practitioner":
            assert words.zh in line
        elif words and "none" in finding.candidates:
            assert words.zh not in line
