"""Evaluating a model, or a way of training one, on patients that it has not seen."""

import logging
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from tonguescope import Analyzer, TonguescopeError
from tonguescope.datasets.samples import Labels
from tonguescope.datasets.splits import folds_of
from tonguescope.language import Text
from tonguescope.learning.custom.recipe import Method, train_custom
from tonguescope.learning.predictions import Prediction, predict
from tonguescope.learning.scores import Scores, score
from tonguescope.signs import FINDINGS

NO_SUCH_FINDING = Text(
    "The model has no {finding}. Give its folder with --models, or train with --folds.",
    "模型没有 {finding} 这一项。请用 --models 指定模型文件夹，或用 --folds 训练。",
)
ALL_SEEN = Text(
    "The model was trained on all of these patients. Test it on others, or use --folds.",
    "这些患者都参与过该模型的训练。请换一批患者测试，或使用 --folds。",
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    predictions: list[Prediction]
    overall: Scores
    by_device: dict[str, Scores]  # empty if there is only one
    by_fold: list[Scores] = field(default_factory=list)
    left_out: int = 0  # photos of patients whom the model was trained on

    @classmethod
    def of(cls, predictions: list[Prediction], labels: Labels) -> "Evaluation":
        devices = sorted({prediction.sample.device for prediction in predictions})
        by_device = {
            device: score([p for p in predictions if p.sample.device == device], labels.values, labels.kinds)
            for device in devices
            if len(devices) > 1
        }
        return cls(predictions, score(predictions, labels.values, labels.kinds), by_device)


def evaluate_model(labels: Labels, analyzer: Analyzer) -> Evaluation:
    """Score a model on the test split, or on everything if there is none, less the patients it was trained on."""
    manifest = analyzer.networks.custom
    if unknown := [name for name in labels.values if name not in FINDINGS and name not in manifest.heads]:
        raise TonguescopeError(NO_SUCH_FINDING.format(finding=unknown[0]), "unknown_finding")
    seen = set(manifest.seen)
    trained = {sample.group for sample in labels.samples if sample.sha256 in seen}
    chosen = [sample for sample in labels.samples if sample.split == "test"] or labels.samples
    unseen = [sample for sample in chosen if sample.group not in trained]
    if not unseen:
        raise TonguescopeError(ALL_SEEN, "all_patients_seen")
    return replace(Evaluation.of(predict(unseen, analyzer.networks.folder), labels), left_out=len(chosen) - len(unseen))


def cross_validate(labels: Labels, count: int, method: Method) -> Evaluation:
    """Score each fold of patients with a model trained on the others. A test split stays out of it."""
    samples = [replace(sample, split="") for sample in labels.samples if sample.split != "test"]
    folds = []
    for number, fold in enumerate(folds_of(samples, count, method.seed), 1):
        log.info("Fold %d of %d", number, count)
        held = set(fold)
        with tempfile.TemporaryDirectory() as scratch:
            train_custom(labels, [sample for sample in samples if sample not in held], method, Path(scratch, "model"))
            folds.append(predict(fold, Path(scratch, "model")))
    evaluation = Evaluation.of([prediction for fold in folds for prediction in fold], labels)
    return replace(evaluation, by_fold=[score(fold, labels.values, labels.kinds) for fold in folds])
