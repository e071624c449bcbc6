import base64
import io
import re
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest
from browsers import CHROMIUM
from PIL import ExifTags, Image
from playwright.sync_api import sync_playwright
from shots import encoded
from tongues import tongue

import tonguescope
from tonguescope import Color, Face, Finding, PhotoError, Quality, TonguescopeError, render
from tonguescope.cli.terminal import show_analysis
from tonguescope.render import LastVisit, ReportDetails
from tonguescope.render.picture import font, legend_texts
from tonguescope.render.wording import finding_rows
from tonguescope.signs import FINDINGS


def text_of(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.S).split())


def pictures_in(page):
    links = re.findall(r'(?:href|src)="([^"]*)"', page)
    assert all(link.startswith("data:image/") for link in links)
    return [Image.open(io.BytesIO(base64.b64decode(link.partition(",")[2]))) for link in links]


def row_of(result, name, language="en"):
    return next(row for row in finding_rows(result, language) if row.key == name)


def test_the_report_stands_alone_and_carries_no_metadata(pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Somebody"
    padded = np.pad(pixels, ((500, 0), (0, 0), (0, 0)), constant_values=((255, 0), (0, 0), (0, 0)))
    photo, script = encoded(padded, "JPEG", exif=exif), "<script>x</script>"
    result, _ = tongue(tonguescope.analyze(photo), "body=light_red/pale")
    details = ReportDetails(clinic=script, patient=script, number=script, doctor=script, line=script, logo=photo)
    page = render.report(photo, result, details=details, subtitle=script, remark=script)
    assert "light red or pale" in page
    assert "ulcers or cancer" in page
    assert "<script" not in page
    logo, plain, marked = pictures_in(page)
    assert not any(picture.getexif() for picture in (logo, plain, marked))
    assert np.asarray(plain)[:10].mean() < 150  # the lips, and none of the white above them


def test_the_report_prints_the_clinics_details_as_they_were_written(pixels, result):
    chosen, added = tongue(result, "body=red coat=none +trembling")
    last = LastVisit(taken=date(2026, 3, 1), result=tongue(result, "body=pale")[0], photo=pixels)
    names = {"clinic": "济民诊所", "patient": "张发", "number": "A-17", "doctor": "范干", "line": "舌红苔干"}
    details = ReportDetails(**names, age=0, taken=datetime(2026, 4, 2, 9, 5), added_signs=added, last_visit=last)
    page = render.report(pixels, chosen, "zh-TW", details=details)
    for part in (*names.values(), "年齡 0", "2026-04-02 09:05", "上次就診 2026-03-01 舌淡白。", "顫動", "簽名", "陰虛"):
        assert part in text_of(page)
    assert 'lang="zh-TW"' in page
    assert len(pictures_in(page)) == 3
    assert "传统" not in render.report(pixels, chosen, "zh", details=replace(details, tradition=False))


def test_the_patients_version_explains_each_sign_and_has_no_numbers(pixels, result):
    page = text_of(render.report(pixels, result, details=ReportDetails(for_patient=True, added_signs=("tender",))))
    rows = finding_rows(result, "en")
    assert "with a fine grain" in page
    assert all(row.explanation and row.explanation.replace("'", "&#39;") in page for row in rows)
    assert not re.search(r"[ab]\*|ΔE|\d%|marked \d|\d marked", page)


@pytest.mark.parametrize("language", ["zh", "zh-TW", "zh-HK"])
def test_a_chinese_report_has_no_english(language, pixels, result):
    faulty = replace(result, quality=Quality.of({"shadow"}))
    for details in (ReportDetails(), ReportDetails(for_patient=True)):
        page = text_of(render.report(pixels, faulty, language, details=details))
        assert set(re.findall("[A-Za-z]{2,}", page)) == {"tonguescope"}


def test_a_number_stands_only_beside_what_it_bears_out(result):
    def measure(written, name):
        return row_of(tongue(result, written)[0], name).measure

    assert measure("teeth=severe tooth_mark_count:5", "tooth_marks") == "5 marked"
    assert measure("teeth=severe! tooth_mark_count:5", "tooth_marks") == ""
    assert measure("teeth=severe tooth_mark_count:0", "tooth_marks") == ""
    thick = "coat=thick thick_coating@root:0.13 coating_coverage:0.62"
    assert measure(f"{thick} thick_coverage:0.13", "coating_thickness") == "13% marked"
    assert measure(thick, "coating_thickness") == ""  # redrawn, so not measured


def test_a_swatch_stands_only_beside_a_word_that_it_can_be_held_against(result):
    brick = "coating_lab_l:45 coating_lab_a:30 coating_lab_b:20 body_lab_l:45 body_lab_a:30 body_lab_b:20"
    plain, _ = tongue(result, f"body=red color=white coat=thin {brick}")
    charted = replace(plain, color=Color("chart"))
    assert [row.swatch for row in finding_rows(plain, "en")] == [None] * 3
    assert [row.key for row in finding_rows(charted, "en") if row.swatch] == ["body_color"]


def test_what_the_practitioner_overrules_leaves_the_table_and_the_picture(pixels, result):
    chosen, _ = tongue(result, "coat=none! peeling=moderate peeled@tip:0.1")
    page = render.report(pixels, chosen)
    assert "peel" not in text_of(page).lower()
    assert 'class="peeled"' not in page


def test_the_terminal_and_the_report_say_why_a_chart_was_not_used(pixels, result, capsys):
    unread = replace(result, color=Color(unused_chart="exposure"))
    show_analysis("photo", replace(unread, findings={}), "zh")
    assert "请调整曝光" in capsys.readouterr().out.replace("\n", "")
    assert "Change the exposure" in render.report(pixels, unread)


def test_bad_details_are_refused(pixels, result):
    with pytest.raises(ValueError, match="both"):
        ReportDetails(added_signs=("tough", "tender"))
    for logo in (b"<svg/>", encoded(pixels)[:999], encoded(np.zeros((5001, 5001), bool))):
        with pytest.raises(PhotoError, match="logo"):
            render.report(pixels, result, details=ReportDetails(logo=logo))
    with pytest.raises(TonguescopeError, match="another photo"):
        render.report(pixels[1:], result)


def fullest_reports(pixels, result):
    """Every sign, with doubt, a face, problems, the last visit and names of absurd length."""
    doubts = {name: tuple(sign.values)[-1 if len(sign.values) < 4 else -2 :] for name, sign in FINDINGS.items()}
    findings = {name: Finding(values[0], values, None, "agreement") for name, values in doubts.items()}
    del findings["underside_veins"]
    face = Face(result.tongue.box, eyes_open=False, smiling=True)
    fullest = replace(result, findings=findings, face=face, quality=Quality.of({"eyes_closed", "smiling"}))
    for language, letters in (("en", "Wm "), ("zh", "欧阳")):
        name = (letters * 100)[:200]
        details = ReportDetails(
            **dict.fromkeys(("clinic", "patient", "number", "doctor"), name),
            logo=encoded(pixels),
            age=100,
            taken=date(2026, 1, 1),
            added_signs=("red_edges", "tough", "stasis_patches", "trembling", "deviated", "curdy_coating"),
            last_visit=LastVisit(taken=date(2025, 1, 1), result=fullest, photo=pixels),
        )
        yield render.report(pixels, fullest, language)
        yield render.report(pixels, fullest, language, details=details)
        yield render.report(pixels, fullest, language, details=replace(details, for_patient=True, line=name * 2))


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_fullest_reports_print_on_one_sheet(pixels, result):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        sheets = []
        for report in fullest_reports(pixels, result):
            page.set_content(report)
            sheets.append(len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))))
    assert sheets == [1] * 6


def test_pictures_show_the_face_only_when_asked(pixels, result):
    photo = np.pad(pixels, ((0, 600), (0, 0), (0, 0)))
    photo[-300:, ::2] = photo[-300:, 1::4] = 0, 0, 255  # stands for a face's detail
    face = Face((0, 0, *photo.shape[1::-1]), eyes_open=True, smiling=False)
    with_face = replace(result, size=photo.shape[1::-1], face=face, marks=())

    def blue(result, **options):
        drawn = np.asarray(render.annotate(photo, result, **options))
        return bool(((drawn[..., 2] > 225) & (drawn[..., 1] < 30)).any())

    for shown in (with_face, replace(with_face, tongue=None)):
        assert (blue(shown), blue(shown, face_photo=True)) == (False, True)


def outline_in(picture):
    pixels = np.asarray(picture)[: picture.width - 20]
    return np.argwhere((pixels[..., 1] > 200) & (pixels[..., 0] < 60) & (pixels[..., 2] < 170))


def test_a_sideways_photo_is_drawn_and_sketched_upright(pixels, result):
    turned = np.rot90(pixels)
    sideways = tonguescope.analyze(turned)
    for pictures in (
        (render.annotate(pixels, result), render.annotate(turned, sideways)),
        (render.sketch(result), render.sketch(sideways)),
    ):
        first, second = map(outline_in, pictures)
        assert len(first) > 1000
        assert second.mean(0) == pytest.approx(first.mean(0), abs=10)


def test_a_result_with_no_tongue_has_a_sketch_that_says_so(result):
    assert render.sketch(replace(result, tongue=None, marks=()), "zh-HK").height < 80


def test_the_legend_font_has_every_character():
    """If this fails, run recipes/legend_font.py."""
    missing = bytes(font().getmask("\uffff"))
    assert [letter for letter in set("".join(legend_texts())) - {" "} if bytes(font().getmask(letter)) == missing] == []
