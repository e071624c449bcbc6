"""A user's own tables of grades."""

import numpy as np
import pytest
import xlsxwriter
from shots import encoded

from tonguescope import TonguescopeError
from tonguescope.datasets.sources import read_labels
from tonguescope.datasets.splits import folds_of
from tonguescope.learning.checks import check_labels
from tonguescope.learning.report import describe_labels

CLEAN = "photo,patient,tooth_marks,body_color,stage\n0.png,7,mild,light_red,1\n1.png,7,,pale,2\n2.png,8,none,,\n"


@pytest.fixture
def folder(tmp_path):
    for number in range(40):
        noise = np.random.default_rng(number).integers(0, 255, (8, 8, 3), np.uint8)
        (tmp_path / f"{number}.png").write_bytes(encoded(noise))
    return tmp_path


def read(folder, text, findings=()):
    if text:
        (folder / "labels.csv").write_bytes(text.encode())
    labels = read_labels(list(folder.glob("labels.*")), list(findings))
    check_labels(labels)
    return labels


def contents(labels):
    return [(sample.path.name, sample.patient, *map(sample.grade, labels.values)) for sample in labels.samples]


EXPECTED = [("0.png", "7", "mild", "light_red", "1"), ("1.png", "7", "", "pale", "2"), ("2.png", "8", "none", "", "")]
ALL = "tooth_marks", "body_color", "stage"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff舌象记录;;\r\n\r\n文件名;患者;齿痕;舌色;Stage\r\n0.PNG;7;轻度;淡红舌;1,0\r\n;;;;\r\n1;7;-;淡白;２\r\n2.png;8;无。;#N/A;-",
        "Image\tPatient ID\tTooth marks\tBody Colour\tstage\n"
        ".\\0.png\t7\t Mild \tLight red\t1.0E+00\n1.png\t7\t\tPALE\t2\n2.png\t8\tno",
        "图片，患者，齿痕，舌色，stage\n0.png，7，轻，淡红，1\n1.png，7，，淡白，2\n2.png，8，无，，",
    ],
)
def test_a_table_reads_the_same_as_people_type_it(text, folder):
    assert contents(read(folder, text, ALL)) == EXPECTED


def test_a_workbook_reads_the_same_with_a_title_numbers_and_merged_cells(folder):
    with xlsxwriter.Workbook(folder / "labels.xlsx") as workbook:
        workbook.add_worksheet("Notes").write(0, 0, "Graded in May")
        sheet = workbook.add_worksheet()
        sheet.merge_range(0, 1, 0, 4, "Our study")
        rows = [
            ("Photo", "Patient", "齿痕", "舌色", "stage"),
            (0, None, "轻度", "淡红", 1),
            (1, None, None, "淡白", 2),
            (2, 8, "无"),
        ]
        for index, cells in enumerate(rows):
            sheet.write_row(index + 2, 1, cells)
        sheet.merge_range(3, 2, 4, 2, 7)
    assert contents(read(folder, None, ALL)) == EXPECTED


def test_other_columns_are_learned_only_when_named(folder):
    labels = read(folder, CLEAN)
    assert (list(labels.values), labels.unused) == (["tooth_marks", "body_color"], ("stage",))


def test_a_dash_among_plus_signs_is_a_grade(folder):
    assert read(folder, "photo,stasis\n0,－\n1,+-\n2,＋＋\n3,—", ["stasis"]).values == {"stasis": ("++", "+-", "-")}


@pytest.mark.parametrize(
    "text",
    [
        "photo,rater,fissures\n0,A,mild\n0,B,mild\n0,C,none\n1,A,none\n1,B,severe",
        "photo,fissures (A),fissures (B),裂纹（C）\n0,mild,mild,none\n1,none,severe,",
    ],
)
def test_raters_vote_and_their_agreement_is_given(text, folder):
    labels = read(folder, text)
    assert [sample.grade("fissures") for sample in labels.samples] == ["mild", ""]
    assert "| fissures | 2 | 0.167 (" in describe_labels(labels)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("photo,fissures\n0,deep\n1,wide", "line 2: fissures is 'deep'.*line 3: fissures is 'wide'"),
        ("photo,fissures\n0,mild\n0,none", "rater column"),
        ("photo,fissures\ngone.png,mild", "line 2: Cannot read .*gone.png"),
        ("photo,patient,fissures\n0,a,mild\n0,b,mild", "another patient"),
        ("photo,patient,split,fissures\n0,a,train,mild\n1,A,test,mild", "one patient"),
        ("photo,split,fissures\n0,train,mild\ncopy.bmp,test,mild", "copies of one photo"),
        ('photo,fissures,note\n0,mild,"dry\n1,none,', "line 2: .*quotation mark"),
        ("photo,stage\n0,1", "--finding: stage"),
    ],
)
def test_faults_are_named_before_any_training(text, reason, folder):
    (folder / "copy.bmp").write_bytes(encoded(np.random.default_rng(0).integers(0, 255, (8, 8, 3), np.uint8), "BMP"))
    with pytest.raises(TonguescopeError, match=reason):
        read(folder, text)


def test_a_placeholder_is_no_patient(folder):
    labels = read(folder, "photo,patient,fissures\n0,N/A,mild\n1,N/A,mild\n2,-,mild\n3,-,none")
    assert len({sample.group for sample in labels.samples}) == 4


def test_a_labelling_tools_split_folders_are_kept(folder):
    root = folder / "set"
    for number, split in enumerate(("train", "valid", "test")):
        for kind in ("images", "labels"):
            (root / split / kind).mkdir(parents=True)
        (folder / f"{number}.png").rename(root / split / "images" / "a.png")
        (root / split / "labels" / "a.txt").write_text("0 .5 .5 .2 .2")
    (root / "data.yaml").write_text("names: [fissure]")
    assert [sample.split for sample in read_labels([root], []).samples] == ["test", "train", "validation"]


def test_folds_keep_a_patient_together_and_share_out_a_rare_value(folder):
    rows = [f"{n},{n // 2},{'severe' if n < 10 else 'none'}" for n in range(40)]
    folds = folds_of(read(folder, "\n".join(["photo,patient,fissures", *rows])).samples, 5)
    assert sum(len({sample.patient for sample in fold}) for fold in folds) == 20
    assert [(len(fold), sum(sample.grade("fissures") == "severe" for sample in fold)) for fold in folds] == [(8, 2)] * 5
