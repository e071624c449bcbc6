"""The quick route: a support vector machine or a random forest on the measurements."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tonguescope.datasets.splits import folds_of
from tonguescope.learning.calibration import calibrated
from tonguescope.learning.predictions import Prediction
from tonguescope.models.heads import SoftmaxHead, quick_scores
from tonguescope.models.manifest import Manifest
from tonguescope.signs.withholding import spoils_a_tongue_sign

Route = Literal["svm", "forest"]
FOLDS = 5
# A measurement that few photos have, such as the face's, would tell which photos have it and little else.
LEAST_PRESENT = 0.8


def classifier(route: Route, count: int, seed: int) -> Pipeline:
    if route == "forest":
        return make_pipeline(RandomForestClassifier(300, min_samples_leaf=2, random_state=seed))
    # Its own scale is fitted on the very rows that it learns from. The temperature mends that, on rows left out.
    everything = [(np.arange(count), np.arange(count))]
    return make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(class_weight="balanced"), cv=everything))


def fit_classifier(
    predictions: list[Prediction], finding: str, head: SoftmaxHead, route: Route, seed: int, folder: Path
) -> SoftmaxHead | None:
    """Write one finding's ONNX file, and give its head, calibrated by cross-validation. None if too few are usable."""
    usable = [
        p
        for p in predictions
        if p.sample.grade(finding) and p.result.tongue and not spoils_a_tongue_sign(p.result.quality)
    ]
    grades = [each.sample.grade(finding) for each in usable]
    patients = len({each.sample.group for each in usable})
    if min(len(set(grades)), patients) < 2:
        return None
    head = replace(head, values=tuple(value for value in head.values if value in grades))
    truth = np.array([head.values.index(value) for value in grades])
    names = sorted({name for each in usable for name in each.result.measurements} - {"outline_sureness"})
    rows = np.array([[each.result.measurements.get(name, np.nan) for name in names] for each in usable], np.float32)
    common = np.isfinite(rows).mean(0) >= LEAST_PRESENT
    medians = np.nanmedian(rows[:, common], 0)
    rows = np.where(np.isfinite(rows[:, common]), rows[:, common], medians)

    out_of_fold = np.zeros((len(rows), len(head.values)))
    for fold in folds_of([each.sample for each in usable], min(FOLDS, patients), seed):
        members = set(fold)
        held = np.array([each.sample in members for each in usable])
        if len(set(truth[~held])) > 1:
            model = classifier(route, int(np.sum(~held)), seed).fit(rows[~held], truth[~held])
            out_of_fold[np.ix_(held, model.classes_)] = model.predict_proba(rows[held])
    model = classifier(route, len(rows), seed).fit(rows, truth)
    head = replace(head, measurements=dict(zip(np.array(names)[common].tolist(), medians.tolist(), strict=True)))
    inputs = [("measurements", FloatTensorType([1, len(medians)]))]
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # skl2onnx reads deprecated attributes
        network = convert_sklearn(
            model, route, inputs, options={"zipmap": False}, target_opset={"": 17, "ai.onnx.ml": 3}
        )
    (folder / f"{head.network}.onnx").write_bytes(network.SerializeToString())
    return calibrated(head, quick_scores(out_of_fold), truth)


def fit_classifiers(
    manifest: Manifest, predictions: list[Prediction], route: Route, seed: int, folder: Path
) -> Manifest:
    """Fit every head of a manifest, and drop those for which too few photos are usable."""
    heads = {
        name: fit_classifier(predictions, name, head, route, seed, folder)
        for name, head in manifest.custom_heads.items()
    }
    return replace(manifest, heads={name: head for name, head in heads.items() if head})
