import pytest
import xlsxwriter

from recipes.data import read_examples
from recipes.labels import rated_grade
from tonguescope import FormatError
from tonguescope.datasets.tables import read_table


def read(folder, text, saved_as="utf-8", **options):
    (folder / "set" / "images").mkdir(parents=True, exist_ok=True)
    (folder / "set" / "images" / "舌.jpg").touch()
    (folder / "set" / "labels.csv").write_bytes(text.encode(saved_as))
    return read_examples(folder, "test", **options)


@pytest.mark.parametrize(
    "text",
    [
        "image,split,body_color,model_coating_share\nimages/舌.jpg,test,light_red,0.5\n",
        "\ufeffImage;Split;Body Color;model_coating_share\r\nimages\\舌.jpg;TEST;Light red;0,5\r\n;;;\r\n",
        "Our study, 2026\n\nimage\tsplit\tbody_color\tmodel_coating_share\n\n images/舌.jpg \ttest\tregular\t50%",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    (example,) = read(tmp_path, text)
    assert (example.path.name, rated_grade(example, "body_color"), example["model_coating_share"]) == (
        "舌.jpg",
        "light_red",
        "0.5",
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("image,split,fissures\nimages/舌.jpg,test,deep", "line 2: fissures is 'deep'"),
        ("image,split\nimages/舌.jpg,", "line 2: split is ''"),
        ("image,split\nimages/gone.jpg,test", "no file"),
        ("image,split\nimages/舌.jpg,test\nimages/舌.jpg,train", "both train and test"),
        ("image,split,Split\n", "two columns"),
        ("name,split\n", "no column called photo"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, reason, tmp_path):
    with pytest.raises(FormatError, match=reason):
        read(tmp_path, text)


def test_another_encoding_is_named_and_then_read(tmp_path):
    text = "image,split\nimages/舌.jpg,test"
    with pytest.raises(FormatError, match="--encoding"):
        read(tmp_path, text, "gbk")
    assert len(read(tmp_path, text, "gbk", encoding="gbk")) == 1


@pytest.mark.parametrize(
    ("number_format", "number", "shown"),
    [
        ("0000", 7, "0007"),
        ("0000", 12345, "12345"),
        ('"P"000', 7, "P007"),
        ("000\\-000", 1007, "001-007"),
        ("0.00", 7, "7"),
        ("#,##0", 7000, "7000"),
        ('0"岁"', 40, "40"),
        ("00.0", 7.25, "7.25"),
    ],
)
def test_an_identifier_is_read_as_its_format_shows_it(number_format, number, shown, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(2, 1, ("photo", "patient", "age"))
        sheet.write_row(3, 1, ("a.jpg", number, 7))
        sheet.write(3, 2, number, workbook.add_format({"num_format": number_format}))
        sheet.write(0, 0, 1, workbook.add_format({"num_format": "00000"}))
    assert list(read_table(tmp_path / "list.xlsx")) == [(4, {"photo": "a.jpg", "patient": shown, "age": "7"})]


def test_one_workbook_can_hold_both_the_photos_and_the_patients(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "study.xlsx") as workbook:
        for columns in ([("照片", "a.jpg"), ("患者", "1")], [("患者", "1"), ("组别", "对照")]):
            sheet = workbook.add_worksheet()
            for index, cells in enumerate(columns):
                sheet.write_column(0, index, cells)
    assert list(read_table(tmp_path / "study.xlsx")) == [(2, {"photo": "a.jpg", "patient": "1"})]
    assert list(read_table(tmp_path / "study.xlsx", key="patient")) == [(2, {"patient": "1", "组别": "对照"})]
