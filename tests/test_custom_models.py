"""From a user's labels to a model folder, and from there to the table, the report and the app."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
import pytest
from commands import batch, refused, succeed
from servers import running
from shots import encoded, marks

from tonguescope import Analysis, Analyzer, FormatError, render
from tonguescope.datasets import labelme
from tonguescope.datasets.annotation import Annotation, Shape
from tonguescope.datasets.samples import Labels, Sample
from tonguescope.datasets.sources import read_labels
from tonguescope.imaging.geometry import contours_of
from tonguescope.language import Text
from tonguescope.learning.checks import check_labels
from tonguescope.learning.custom.recipe import drop_regressions
from tonguescope.learning.evaluation import evaluate_model
from tonguescope.learning.predictions import Prediction, predict
from tonguescope.learning.report import describe_evaluation
from tonguescope.models.heads import SoftmaxHead
from tonguescope.models.manifest import Manifest
from tonguescope.models.version1 import OwnCard
from tonguescope.phantom import BODY_COLORS, Phantom
from tonguescope.result import Finding
from tonguescope.signs.amending import with_findings

BODIES = {"寒": "pale", "热": "red"}


def drawn(seed, value):
    return Phantom(
        width=240, body=BODY_COLORS[BODIES[value]], yellow_coating=0.3, length=1 + seed / 200, seed=seed
    ).draw()


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """Forty photos with a finding and a mark that we do not have."""
    folder, rows, annotations = tmp_path_factory.mktemp("labelled"), ["图片,患者,设备,寒热"], []
    for seed in range(40):
        canvas = drawn(seed, value := list(BODIES)[seed % 2])
        (photo := folder / f"{seed}.jpg").write_bytes(encoded(canvas.pixels, "JPEG", quality=95))
        rows.append(f"{seed}.jpg,{seed // 2},{'AB'[seed // 20]},{value}")
        patch = Shape.of("Patch", np.vstack(contours_of(canvas.layers()["yellow_coating"])))
        annotations.append(Annotation(photo, canvas.tongue.shape[::-1], (Shape.of("tongue", canvas.outline), patch)))
    (folder / "grades.csv").write_text("\n".join(rows), "utf-8")
    labelme.write(annotations, [], folder)
    return folder


@pytest.fixture(scope="module", params=["svm", "forest"])
def quick(request, labelled, tmp_path_factory):
    out = tmp_path_factory.mktemp("quick") / "model"
    succeed("train", labelled / "grades.csv", "--finding", "寒热", "--quick", request.param, "--out", out)
    return out


def test_a_new_finding_is_learned_and_reaches_the_table_and_the_report(quick, tmp_path):
    for seed, value in enumerate(BODIES, 50):
        (tmp_path / f"{value}.png").write_bytes(encoded(drawn(seed, value).pixels))
    rows = batch(tmp_path, tmp_path / "out", "--models", quick)
    assert [(row["寒热"], row["寒热_candidates"]) for row in rows.values()] == [("寒", "寒"), ("热", "热")]
    assert rows["热.png"]["own_version"] and "寒热" in (tmp_path / "out" / "study.html").read_text("utf-8")
    result = Analyzer(quick).analyze(tmp_path / "热.png")
    assert Analysis.from_dict(result.to_dict()) == result
    assert '<th scope="row">寒热</th>' in render.report(tmp_path / "热.png", result, "zh")
    assert {file.suffix for file in quick.iterdir()} == {".onnx", ".json", ".md"}


def test_a_new_finding_is_withheld_from_a_spoiled_photo(quick):
    assert "寒热" not in Analyzer(quick).analyze(drawn(50, "热").pixels // 12).findings


def test_the_app_shows_a_new_finding_and_takes_the_practitioners_grade(quick, tmp_path):
    photo = {"photo": encoded(drawn(50, "热").pixels)}
    with running(tmp_path, "--models", quick) as (_, url), httpx.Client(base_url=url, trust_env=False) as client:
        assert client.post("/v1/analyze", files=photo).json()["findings"]["寒热"]["value"] == "热"
        visit = f"/api/visits/{client.post('/api/visits', files=photo).json()['id']}"

        def graded(value):
            return client.patch(visit, json={"changes": {"grades.寒热": value}, "revision": 0, "editor": "tab"})

        assert graded("warm").status_code == 422
        row = next(row for row in graded("寒").json()["rows"] if row["name"] == "寒热")
    assert (row["value"], row["machine"], list(row["values"])) == ("寒", "热", list(BODIES))


def test_a_model_is_never_tested_on_its_own_photos_nor_written_over(quick, labelled):
    labels = labelled / "grades.csv", "--finding", "寒热"
    assert "trained on all" in refused("evaluate", *labels, "--models", quick)
    assert "exists already" in refused("train", *labels, "--quick", "svm", "--out", quick)


def test_a_training_patients_new_photo_is_left_out(quick, tmp_path):
    for seed, value in enumerate(BODIES, 50):
        (tmp_path / f"{value}.png").write_bytes(encoded(drawn(seed, value).pixels))
    (tmp_path / "labels.csv").write_text("photo,patient,寒热\n寒.png,3,寒\n热.png,new,热", "utf-8")
    labels = read_labels([tmp_path], ["寒热"])
    check_labels(labels)
    evaluation = evaluate_model(labels, Analyzer(quick))
    scored = evaluation.overall.grades["寒热"]
    assert (evaluation.left_out, scored.photos, scored.figures["accuracy"].value) == (1, 1, 1)
    assert "已排除" in describe_evaluation(evaluation, labels, "zh")


@pytest.mark.parametrize(
    ("held_out", "corrections_only", "replaced"), [(5, (), True), (5, ["fissures"], False), (4, (), False)]
)
def test_a_shipped_finding_is_replaced_only_on_fair_evidence(held_out, corrections_only, replaced, result):
    votes = {"fissures": {"doctor": "severe"}}
    sample = Sample(Path("a.jpg"), Text("", ""), votes=votes, corrections_only=frozenset(corrections_only))
    custom, shipped = (
        [Prediction(sample, with_findings(result, {"fissures": Finding(value, (value,), None, "rated")}))] * held_out
        for value in ("severe", "mild")
    )
    trained = Manifest({"fissures": SoftmaxHead(("mild", "severe"), 0)})
    kept = drop_regressions(trained, Labels([sample], {"fissures": ("mild", "severe")}), custom, shipped)
    assert ("fissures" in kept.heads) == replaced


def test_files_that_do_not_belong_together_are_refused(quick, pixels, tmp_path):
    folder = Path(shutil.copytree(quick, tmp_path / "model"))
    manifest = Manifest.load(folder / "manifest.json")
    replace(manifest, heads={"寒热": replace(manifest.heads["寒热"], measurements={"fullness": 1})}).save(
        folder / "manifest.json"
    )
    with pytest.raises(FormatError, match="belong together"):
        Analyzer(folder).analyze(pixels)


def test_cross_validation_gives_each_fold_each_device_and_the_plots(labelled, tmp_path):
    options = "--finding", "寒热", "--folds", "2", "--quick", "svm", "--plots", tmp_path
    printed = succeed("evaluate", labelled / "grades.csv", *options)
    assert all(f"| {row} | 1.000" in printed for row in ("all | 40", "fold 2 | 20", "device b | 20"))
    assert {file.name for file in tmp_path.iterdir()} == {"grade-寒热.png", "embeddings.png"}


def test_a_network_learns_grades_and_boxes_together(labelled, tmp_path):
    pytest.importorskip("torch")
    out = tmp_path / "model"
    printed = succeed("train", labelled / "grades.csv", labelled, "--finding", "寒热", "--effort", "0.05", "--out", out)
    assert "| yours | 8 | 1.000" in printed and (out / "loss.png").exists()
    assert [file.name for file in tmp_path.iterdir()] == ["model"]
    canvas = drawn(50, "热")
    for quarters in (0, 1):
        result = Analyzer(out).analyze(np.rot90(canvas.pixels, quarters))
        y, x = np.nonzero(np.rot90(canvas.layers()["yellow_coating"], quarters))
        assert marks(result, "patch")[0].box == pytest.approx((x.min(), y.min(), x.max(), y.max()), abs=30)
        assert result.findings["寒热"].value == "热"
    assert 'class="patch"' in render.report(np.rot90(canvas.pixels), result)


def test_an_outline_that_only_ties_with_the_shipped_one_is_not_used(labelled):
    labels = read_labels([labelled / "0.json"], [])
    check_labels(labels)
    predictions = predict(labels.samples, None)
    assert not drop_regressions(Manifest(outline=True), labels, predictions, predictions).outline


def test_a_stored_card_of_version_one_opens():
    text = (Path(__file__).parent / "stored" / "own-1.json").read_bytes()
    assert OwnCard.from_json(text).to_dict() == json.loads(text)


def test_a_model_folder_of_version_one_gives_its_finding():
    """An SVM that version 1 trained on the first 24 of these phantoms, less its copies of the shipped networks."""
    analyzer = Analyzer(Path(__file__).parent / "stored" / "custom-model-1")
    values = [*BODIES] * 2
    found = [
        analyzer.analyze(drawn(seed, value).pixels).findings["寒热"].value for seed, value in enumerate(values, 50)
    ]
    assert found == values
