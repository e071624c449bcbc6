import ast
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tonguescope
from recipes.guide import CHINESE_GUIDE, chinese_guide
from tonguescope import TonguescopeError
from tonguescope.errors import LabelError, system_reason
from tonguescope.language import PROBLEMS, Text, language_of
from tonguescope.language.system import VARIABLES, system_language
from tonguescope.render.guide import guide_page, picture_path
from tonguescope.signs import FINDINGS


@pytest.mark.parametrize(
    ("language", "tags"),
    [
        ("en", "en EN en-GB en_US.UTF-8"),
        ("zh", "zh zh-CN zh_CN.GBK zh-SG zh-Hans zh-Hans-HK"),
        ("zh-TW", "zh-TW zh-tw zh_TW.Big5 zh-Hant zh-Hant-TW"),
        ("zh-HK", "zh-HK zh_MO zh-Hant-HK"),
    ],
)
def test_a_tag_is_understood_however_it_is_spelled(language, tags):
    assert {language_of(tag) for tag in tags.split()} == {language}


def test_another_language_is_refused_by_name_unless_there_is_a_default():
    with pytest.raises(ValueError, match=r"'fr'.*zh-TW"):
        Text("a", "甲")["fr"]
    assert language_of("fr", default="en") == "en"


@pytest.mark.parametrize(
    ("settings", "language"),
    [
        ({"LANG": "zh_TW.UTF-8"}, "zh-TW"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "TONGUESCOPE_LANG": "en"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_systems_language(settings, language, monkeypatch):
    for name in VARIABLES:
        monkeypatch.setenv(name, settings.get(name, ""))
    assert system_language() == language


def test_the_fields_own_words_convert_rightly():
    simplified = "舌苔 苔干 苔白而干 干扰 面色 镜面舌 里热 表证 症状 证候 淡暗 湿热 脏 肝郁 头发 发热 项目 “甲” 文件夹"
    taiwan = "舌苔 苔乾 苔白而乾 干擾 面色 鏡面舌 裡熱 表證 症狀 證候 淡暗 濕熱 臟 肝鬱 頭髮 發熱 項目 「甲」 資料夾"
    assert Text("", simplified)["zh-TW"] == taiwan
    assert Text("", "容易刮去，几天后，为相机制作，最多只能")["zh-TW"] == "容易刮去，幾天後，為相機製作，最多只能"
    assert Text("", "列出并打印这一列")["zh-TW"] == "列出並列印這一欄"
    assert Text("", simplified)["zh-HK"] == taiwan.replace("裡", "裏")


def test_a_users_own_words_are_not_converted():
    name = "张发/干\udcff.jpg"
    text = Text("Dry: {name}", "苔干：{name}").format(name=name)
    error = pickle.loads(pickle.dumps(TonguescopeError(text, "a_code")))
    assert (error.text["zh-TW"], error.code) == (f"苔乾：{name}", "a_code")
    assert Text("寒热", "寒热")["zh-HK"] == "寒热"


def test_several_faults_and_the_systems_reasons_have_both_languages():
    error = pickle.loads(pickle.dumps(LabelError([Text("One.", "一。"), Text("Two.", "二。")])))
    assert (str(error), error.faults, error.text["zh"]) == ("One. Two.", ["One.", "Two."], "一。二。")
    with pytest.raises(OSError) as caught:
        Path(__file__, "nothing").read_bytes()
    assert not re.search("[a-z]", system_reason(caught.value)["zh"])


def texts_in_the_source():
    for path in Path(tonguescope.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_text = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Text"
            if is_text and len(node.args) == 2 and all(isinstance(part, ast.Constant) for part in node.args):
                yield Text(*(part.value for part in node.args))


def test_every_text_converts_without_a_known_slip():
    texts = list(texts_in_the_source())
    assert len(texts) > 300
    slips = "[幹麵錶溼薹颱颳隻鬚闆穀韆癥]|(?<!頭)髮|[这为们发后]"
    converted = (text[language] for text in texts for language in ("zh-TW", "zh-HK"))
    assert [text for text in converted if re.search(slips, text)] == []


def test_english_and_simplified_chinese_do_not_load_the_converter():
    code = "import sys, tonguescope.cli as c; c.terminal.PHRASES['title']['zh-CN']; sys.exit('opencc' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_guide_has_a_picture_of_every_value_and_every_problem():
    """If this fails, add it to recipes/guide_pictures.py."""
    names = [(key, value) for key, sign in FINDINGS.items() for value in sign.values] + [(code,) for code in PROBLEMS]
    assert [name for name in names if not picture_path(*name).exists()] == []
    assert guide_page("en").count('<img src="data:image/webp') == len(names)


def test_the_guide_stands_alone_in_one_language_after_the_clinics_manual():
    page = guide_page("zh-TW", "# 诊所\n\n见[颜色](color.md)。![截图](app.png) <b>粗</b>")
    assert "<p>見顏色。 &lt;b&gt;粗&lt;/b&gt;</p>" in page
    assert page.index("診所</h1>") < page.index("齒痕")
    assert {link[:5] for link in re.findall(r'(?:href|src)="([^"]*)"', page)} == {"#part", "data:"}
    words = re.sub(r"<style>.*?</style>|<[^>]*>|&\w+;", " ", page, flags=re.S)
    assert set(re.findall("[A-Za-z]{2,}", words)) == {"tonguescope"}


def test_the_chinese_guide_in_the_docs_is_current():
    """If this fails, run `python -m recipes.guide`."""
    assert CHINESE_GUIDE.read_text(encoding="utf-8") == chinese_guide()
