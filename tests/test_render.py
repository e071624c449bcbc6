import base64
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image
from shots import encoded

import tonguescope
from tonguescope import Finding, render
from tonguescope.language.customary import REMARKS
from tonguescope.language.phrases import PHRASES
from tonguescope.language.tradition import RULES
from tonguescope.render.picture import font
from tonguescope.signs import FINDINGS, MARKS


def finding(result, **candidates):
    findings = {
        name: Finding(values.split()[0], tuple(values.split()), None, "measured") for name, values in candidates.items()
    }
    return replace(result, findings=findings)


def test_the_customary_line(result):
    usual = finding(
        result,
        body_color="light_red",
        coating_color="white",
        coating_thickness="thin",
        tooth_marks="mild",
        fissures="none",
    )
    assert render.describe(usual, "zh") == "舌淡红，苔薄白，边有齿痕"
    assert render.describe(usual) == "Light red tongue, thin white coating, tooth marks at the edges"
    assert render.describe(finding(result, coating_thickness="thin")) == "Thin coating"
    assert render.describe(finding(result, coating_thickness="none", coating_color="white"), "zh") == "无苔"


def test_tradition_uses_only_findings_whose_candidates_agree(result):
    assert list(render.traditional_reading(finding(result, body_color="red crimson"))) == ["heat"]
    assert render.traditional_reading(finding(result, body_color="red light_red")) == {}


def test_tradition_names_the_region_of_the_marks(result):
    marked = replace(finding(result, spots="mild"), marks=(replace(result.marks[0], kind="spot", region="tip"),))
    (reason,) = render.traditional_reading(marked)["heat"]
    assert reason.text.en == "Red spots: mild (tip: heart and lungs)"


def test_rules_and_remarks_use_real_values():
    assert all(
        values <= set(FINDINGS[name].values) and (kind is None or MARKS[kind].finding == name)
        for _, name, values, kind in RULES
    )
    assert all(set(remarks) <= set(FINDINGS[name].values) for name, remarks in REMARKS.items())


def test_the_report_stands_alone_and_carries_no_metadata(pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Somebody"
    photo = encoded(
        np.pad(pixels, ((500, 0), (0, 0), (0, 0)), constant_values=((255, 0), (0, 0), (0, 0))),
        "JPEG",
        exif=exif,
    )
    result = tonguescope.analyze(photo)
    page = render.report(photo, finding(result, body_color="light_red pale"), subtitle="<script>x</script>")
    assert "light red or pale" in page
    assert "ulcers or cancer" in page
    assert "<script" not in page
    (link,) = re.findall(r'(?:href|src)="([^"]*)"', page)
    picture = Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/jpeg;base64,"))))
    assert not picture.getexif()
    assert np.asarray(picture)[:10].mean() < 150  # the lips, and none of the white above them


def test_the_picture_draws_the_outline_on_a_sideways_photo_upright(pixels):
    turned = np.rot90(pixels)
    drawn = [np.asarray(render.annotate(photo, tonguescope.analyze(photo)))[:880, :880] for photo in (pixels, turned)]
    outlines = [
        np.argwhere((picture[..., 1] > 200) & (picture[..., 0] < 60) & (picture[..., 2] < 170)) for picture in drawn
    ]
    assert len(outlines[0]) > 2000
    assert outlines[1].mean(0) == pytest.approx(outlines[0].mean(0), abs=10)


def test_the_legend_font_has_every_character():
    texts = [term.name for term in MARKS.values()] + [
        PHRASES[key] for key in ("region", "outline", "no_tongue", "for", "against")
    ]
    missing = bytes(font().getmask("\uffff"))
    assert [
        letter
        for text in texts
        for letter in text.en.replace(" ", "") + text.zh
        if bytes(font().getmask(letter)) == missing
    ] == []
