"""`batch --compare`, repeatability and the workbook, on made-up results whose truth is known."""

import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests
from studies import made_study, rows_of, write_list

from tonguescope import TonguescopeError
from tonguescope.signs import FINDINGS, MEASUREMENTS
from tonguescope.study.factors import natural_order

GRADES = ("none", "mild", "severe")
RNG = np.random.default_rng(0)
ARMS = np.repeat(["ill", "Control"], 40)
REDNESS = (RNG.normal(25, 3, (80, 1)) + 4 * (ARMS == "ill")[:, None] + RNG.normal(0, 1, (80, 2))).round(2)
FISSURES = np.clip(RNG.integers(0, 3, (80, 1)) + RNG.choice([-1, 0, 0, 0, 1], (80, 2)), 0, 2)


def two_photos_each():
    return [
        (
            {"patient": f"{patient:04}", "组别": ARMS[patient], "age": 30 + patient, "device": "ab"[patient % 2]},
            {"body_lab_a": REDNESS[patient, look].item(), "fissures": GRADES[FISSURES[patient, look]]},
        )
        for look in range(2)
        for patient in range(80)
    ]


def found(folder, table, **cells):
    (row,) = [row for row in rows_of(folder / "out" / f"{table}.csv") if cells.items() <= row.items()]
    return row


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    extra = [
        ({"patient": "0000", "组别": "Control", "copy_of": 0}, {"body_lab_a": 99.0}),
        ({"patient": "lost", "组别": "N/A", "age": "n/a"}, {"body_lab_a": 99.0}),
        ({"patient": "both", "组别": "ILL. "}, {"body_lab_a": 99.0}),
        ({"patient": "both", "组别": "control"}, {"body_lab_a": 99.0}),
    ]
    return folder, *made_study(folder, two_photos_each() + extra, "--compare", "组别", "--xlsx", figures=True)


def test_each_patient_counts_once_and_the_figures_are_scipys(study):
    ill, control = REDNESS.mean(1).round(10).reshape(2, 40)
    table = [np.bincount(group) for group in FISSURES[:, 0].reshape(2, 40)]  # a tie goes to the first photo
    p_values = [stats.mannwhitneyu(ill, control).pvalue, stats.chi2_contingency(table).pvalue]
    redness = found(study[0], "comparison", variable="body_lab_a", group="ill")
    fissures = found(study[0], "comparison", variable="fissures", group="ill", value="severe")
    assert (redness["reference"], redness["patients"], int(fissures["count"])) == ("Control", "40", table[0][2])
    assert [float(redness[name]) for name in ("mean", "sd", "median", "difference_low")] == pytest.approx(
        [
            ill.mean(),
            stats.tstd(ill),
            np.median(ill),
            stats.ttest_ind(ill, control, equal_var=False).confidence_interval().low,
        ]
    )
    assert [float(row["p"]) for row in (redness, fissures)] == pytest.approx(p_values)
    assert [float(row["q"]) for row in (redness, fissures)] == pytest.approx(
        multipletests(p_values, method="fdr_bh")[1]
    )


def test_the_methods_count_whatever_was_left_out(study):
    methods = study[1].partition('id="methods"')[2].partition("</section>")[0]
    for fact in (
        "Of 164 photos",
        "1 were copies",
        "no group: 1.",
        "several groups: 1.",
        "Control (n = 40), ill (n = 40)",
    ):
        assert fact in methods
    assert "Mann–Whitney" in methods and "Friedman" not in methods and "did not clearly go together" in methods


def test_patients_photographed_twice_give_repeatability(study):
    redness, fissures = (found(study[0], "repeatability", variable=name) for name in ("body_lab_a", "fissures"))
    assert float(fissures["kappa"]) == pytest.approx(cohen_kappa_score(*FISSURES.T, weights="quadratic"))
    assert float(redness["bias"]) == pytest.approx(np.diff(REDNESS).mean())
    assert redness["pairs"] == "80" and float(redness["icc_low"]) < 13 / 14 < float(redness["icc_high"])


def test_figures_are_svg_with_their_text(study):
    for name, label in (("findings", "Fissures"), ("effects", "ill against Control"), ("bland-altman", "redness a*")):
        assert label in "".join(ElementTree.parse(study[0] / "out" / "figures" / f"{name}.svg").getroot().itertext())


def test_the_workbook_keeps_numbers_and_identifiers_and_explains_every_column(study):
    book = openpyxl.load_workbook(study[0] / "out" / "results.xlsx")
    assert book.sheetnames == ["results", "Table 1", "comparison", "repeatability", "codebook", "methods"]
    header, *rows = book["results"].values
    assert [rows[7][header.index(name)] for name in ("patient", "age")] == ["0007", 37]
    codebook = {row[0]: row for row in list(book["codebook"].values)[1:]}
    assert list(codebook) == list(header) and all(row[1] for row in codebook.values())
    probabilities = {f"{name}_probability_{value}" for name, sign in FINDINGS.items() for value in sign.values}
    assert {"description", *probabilities, *MEASUREMENTS} <= set(header)
    assert ("Body, redness a*", f"{REDNESS[40:].mean():.1f} ± {stats.tstd(REDNESS[40:].mean(1)):.1f}") in [
        row[:2] for row in book["Table 1"].values
    ]


@pytest.mark.parametrize(
    ("cells", "saved"),
    [
        (["51,5", "３４", "3.4E+01", "−2", "N/A"], [51.5, 34, 34, -2, "N/A"]),
        *((["7", other], ["7", other]) for other in ("007", "1,000", "12E3", "110101199003074518")),
    ],
)
def test_a_column_is_saved_as_numbers_only_if_all_plainly_are(cells, saved, tmp_path):
    made_study(tmp_path, [({"mine": cell}, {}) for cell in cells], "--xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "out" / "results.xlsx")["results"].values
    assert [row[1] for row in rows] == saved


def test_shuffled_labels_give_few_discoveries(tmp_path):
    """Correlated, skewed and mostly-zero measures, several photos a patient, and one small group."""
    rng, names, with_discovery = np.random.default_rng(1), list(MEASUREMENTS)[:12], 0
    shared = rng.normal(size=(60, 1))
    values = np.hstack([shared + rng.normal(size=(60, 4)), rng.lognormal(0, 2, (60, 4)), rng.poisson(0.05, (60, 4))])
    results = [dict(zip(names, row, strict=True)) | {"spots": GRADES[row[-1] > 0]} for row in values.tolist()]
    for _ in range(10):
        arms = rng.permutation(60) < 8
        study = [({"patient": p, "arm": arms[p]}, results[p]) for p in range(60) for _ in range(1 + 4 * (p < 10))]
        with_discovery += "Compared by arm: 0 of" not in made_study(tmp_path, study, "--compare", "arm")[1]
    assert with_discovery <= 1


def test_the_same_patients_before_and_after_are_paired_and_are_no_retakes(tmp_path):
    study = [
        (columns | {"visit": ["before", "after"][n // 80]}, cells)
        for n, (columns, cells) in enumerate(two_photos_each())
    ]
    made_study(tmp_path, study[:-1], "--compare", "Visit")
    row = found(tmp_path, "comparison", variable="body_lab_a", group="after")
    assert (row["test"], row["reference"], row["patients"]) == ("wilcoxon", "before", "79")
    assert float(row["difference_low"]) == pytest.approx(
        stats.ttest_rel(*REDNESS[:79].T[::-1]).confidence_interval().low
    )
    assert not (tmp_path / "out" / "repeatability.csv").exists()


def test_chinese_ordinals_sort_as_they_count():
    assert sorted(["丙组", "乙组", "甲组"], key=natural_order) == ["甲组", "乙组", "丙组"]


def test_three_groups_are_in_their_natural_order(tmp_path):
    study = [({"week": f"week {(10, 2, 1)[n % 3]}"}, {"body_lab_a": REDNESS[n, 0].item()}) for n in range(30)]
    page, printed = made_study(tmp_path, study, "--compare", "week")
    assert re.findall(r"<td>(week \d+) \(n = 10\)", page) == ["week 1", "week 2", "week 10"]
    expected = stats.kruskal(*REDNESS[:30, 0].reshape(-1, 3).T).pvalue
    assert float(found(tmp_path, "comparison", group="week 2")["p"]) == pytest.approx(expected)
    assert "each counted as a patient of its own: 30" in printed


@pytest.mark.parametrize("known_by", ["device", "camera_model"])
def test_groups_that_go_with_cameras_are_warned_of(known_by, tmp_path):
    cameras = [{known_by: "ab"[(n < 20) != (n % 10 == 0)]} for n in range(40)]
    study = [({"arm": n < 20} | camera, {"body_lab_a": n} | camera) for n, camera in enumerate(cameras)]
    for shown in made_study(tmp_path, study, "--compare", "arm"):
        assert "Groups and cameras go together" in shown


@pytest.mark.parametrize(
    ("column", "code"), [("arms", "no_such_column"), ("age", "group_count"), ("folder", "group_count")]
)
def test_a_column_that_gives_no_groups_is_refused_before_any_work(column, code, tmp_path):
    with pytest.raises(TonguescopeError) as refusal:
        made_study(tmp_path, two_photos_each(), "--compare", column)
    assert refusal.value.code == code and not (tmp_path / "out").exists()


def test_a_sheet_of_patients_joins_on_and_what_does_not_join_is_counted(tmp_path):
    sheet = write_list(tmp_path / "patients.csv", [{"患者编号": f"p{n}", "arm": "ab"[n % 2]} for n in range(1, 6)])
    study = [({"patient": f"P{n // 2}"}, {"body_lab_a": n}) for n in range(10)]
    _, printed = made_study(tmp_path, study, "--patients", sheet, "--compare", "arm")
    assert "".join(row["arm"] or "." for row in rows_of(tmp_path / "out" / "results.csv")) == "..bbaabbaa"
    assert "not in patients.csv: 2, such as 00000.jpg" in printed and "no photo: 1, such as p5" in printed


def test_without_a_list_a_photos_folder_or_name_gives_its_patient(tmp_path):
    sheet = write_list(tmp_path / "patients.csv", [{"patient": "P1", "arm": "a"}, {"patient": "00001", "arm": "b"}])
    made_study(tmp_path, [({"in": "p1"}, {}), ({"in": "p10"}, {})], "--patients", sheet, listed=False)
    assert [row["patient"] for row in rows_of(tmp_path / "out" / "results.csv")] == ["P1", "00001"]


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([("0007", "a"), ("0007", "b")], "repeated_patient"),
        ([("0007", "b")], "conflicting_patient"),
        ([("7", "a")], "no_patient_joins"),
    ],
)
def test_a_doubtful_sheet_of_patients_is_refused(rows, code, tmp_path):
    sheet = write_list(tmp_path / "patients.csv", [{"patient": patient, "arm": arm} for patient, arm in rows])
    with pytest.raises(TonguescopeError) as refusal:
        made_study(tmp_path, [({"patient": "0007", "arm": "a"}, {})], "--patients", sheet)
    assert refusal.value.code == code


@pytest.mark.parametrize(("language", "word"), [("zh", "重复性"), ("zh-TW", "重複性")])
def test_a_chinese_page_has_no_english_sentence(language, word, tmp_path):
    every = dict.fromkeys(MEASUREMENTS, 1.0) | {name: next(iter(sign.values)) for name, sign in FINDINGS.items()}
    study = [({"patient": n // 2, "组": "甲乙"[n < 20], "device": "丙丁"[n % 2]}, every) for n in range(40)]
    page, printed = made_study(tmp_path, study, "--compare", "组", "--lang", language)
    methods = re.compile(r'<section id="methods">.*?</section>', re.S)  # which names tests after their authors
    text = re.sub(r"<[^>]*>", " ", methods.sub("", page.partition("<body>")[2]))
    assert word in text and set(re.findall(r"[A-Za-z_]{4,}", text)) <= {"install", "study", *MEASUREMENTS}
    assert "张可用" in printed or "張可用" in printed


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_tiny_ragged_studies_give_only_finite_figures(seed, tmp_path):
    rng, study = np.random.default_rng(seed), []
    for number in range(rng.integers(4, 24)):
        cells = {"fissures": GRADES[rng.choice(3, p=(0.7, 0.2, 0.1))], "spot_count": float(rng.random() < 0.2)}
        cells |= {"body_lab_a": rng.normal(), "vein_count": 0.0}
        columns = {"arm": number % (2 + seed % 2), "patient": rng.integers(3 + 2 * seed)}
        study.append((columns, {name: cell for name, cell in cells.items() if rng.random() < 0.8}))
    page, _ = made_study(tmp_path, study, "--compare", "arm", figures=seed == 5)
    tables = "".join(path.read_text("utf-8") for path in (tmp_path / "out").glob("*.csv"))
    assert "Table 1" in page and not re.search(r"\b(nan|inf)\b", re.sub('src="[^"]*"', "", page) + tables)
