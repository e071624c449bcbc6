"""Our figures against other people's implementations."""

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn import metrics

from tonguescope.learning.metrics.boxes import average_precision, match_boxes
from tonguescope.learning.metrics.grades import grade_figures
from tonguescope.learning.metrics.intervals import bootstrap
from tonguescope.learning.metrics.outlines import outline_figures


@pytest.mark.parametrize("seed", range(5))
def test_ap50_agrees_with_cocos_evaluator(seed):
    rng = np.random.default_rng(seed)
    instances, detections, scored = [], [], []
    for image in range(30):
        true = rng.uniform((0, 0, 10, 10), (60, 60, 40, 40), (rng.integers(6), 4))
        found = np.repeat(true, rng.integers(3, size=len(true)), 0)
        found, scores = abs(found + rng.normal(0, 3, found.shape)), np.sort(rng.random(len(found)).round(2))[::-1]
        where = {"image_id": image, "category_id": 1}
        instances += [where | {"bbox": box, "area": box[2] * box[3], "iscrowd": 0} for box in true.tolist()]
        detections += [where | {"bbox": box, "score": score} for box, score in zip(found.tolist(), scores, strict=True)]
        claims = match_boxes(*(np.c_[boxes[:, :2], boxes[:, :2] + boxes[:, 2:]] for boxes in (found, true)))
        scored += [(score, claim is not None) for score, claim in zip(scores, claims, strict=True)]
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": image} for image in range(30)],
        "categories": [{"id": 1}],
        "annotations": [instance | {"id": number} for number, instance in enumerate(instances, 1)],
    }
    truth.createIndex()
    evaluator = COCOeval(truth, truth.loadRes(detections), "bbox")
    evaluator.evaluate()
    evaluator.accumulate()
    evaluator.summarize()
    assert 0.1 < average_precision(scored, len(instances)) == pytest.approx(evaluator.stats[1], abs=1e-9)


def test_grade_figures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 300, p=(0.6, 0.3, 0.1))
    probabilities = rng.integers(1, 5, (300, 3)) + 2.0 * np.eye(3)[truth]
    probabilities /= probabilities.sum(1, keepdims=True)
    predicted = probabilities.argmax(1)
    expected = [
        metrics.accuracy_score(truth, predicted),
        metrics.recall_score(truth, predicted, average="macro"),
        np.mean([metrics.recall_score(truth != value, predicted != value) for value in range(3)]),
        metrics.f1_score(truth, predicted, average="macro"),
        metrics.cohen_kappa_score(truth, predicted),
        metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
    ]
    assert grade_figures(truth, predicted, probabilities)[0] == pytest.approx(expected)


def test_a_withheld_grade_counts_as_wrong():
    overall, _ = grade_figures(np.array([0, 0, 1, 1]), np.array([0, 2, 1, 2]), np.eye(2)[[0, 0, 1, 1]])
    assert overall[:3].tolist() == [0.5] * 3


def test_outline_figures_agree_with_scikit_learn():
    truth, found = np.random.default_rng(0).random((2, 900)) < 0.3
    expected = [
        metrics.jaccard_score(truth, found),
        metrics.accuracy_score(truth, found),
        metrics.balanced_accuracy_score(truth, found),
        *(metrics.jaccard_score(truth, found, average=average) for average in ("macro", "weighted")),
    ]
    assert outline_figures(found, truth) == pytest.approx(expected)


def test_more_photos_of_the_same_patients_do_not_narrow_an_interval():
    values = np.random.default_rng(0).random(20)
    once, often = (
        bootstrap(lambda rows, n=n: np.repeat(values, n)[rows].mean(keepdims=True), np.repeat(range(20), n))
        for n in (1, 9)
    )
    assert once[0] == pytest.approx(often[0]) and once[0].low < values.mean() < once[0].high
