"""Evaluating a model, or a way of training one, on patients that it has not seen."""

import logging
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from tonguescope import Analyzer, TonguescopeError
from tonguescope.datasets.samples import Labels
from tonguescope.datasets.splits import folds_of
from tonguescope.language import Text
from tonguescope.learning.custom.planning import Method, plan
from tonguescope.learning.custom.recipe import train_custom
from tonguescope.learning.predictions import Prediction, predict
from tonguescope.learning.scores import Scores, score
from tonguescope.learning.seen import seen_groups
from tonguescope.signs import FINDINGS

NO_SUCH_FINDING = Text(
    "The model has no {finding}. Give its folder with --models, or train with --folds.",
    "模型没有 {finding} 这一项。请用 --models 指定模型文件夹，或用 --folds 训练。",
)
ALL_SEEN = Text(
    "The model was trained on all of these patients. Test it on others, or use --folds. "
    "If they are other people with the same ids, give them other ids.",
    "这些患者都参与过该模型的训练。请换一批患者测试，或使用 --folds。若是编号相同的另一批人，请改用别的编号。",
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    predictions: list[Prediction]
    overall: Scores
    by_device: dict[str, Scores]  # empty if there is only one
    by_fold: list[Scores] = field(default_factory=list)
    left_out: int = 0  # photos of patients whom the model was trained on
    skipped: dict[str, Text] = field(default_factory=dict)  # findings that were not scored, each with why

    @classmethod
    def of(cls, predictions: list[Prediction], labels: Labels, skipped: dict[str, Text]) -> "Evaluation":
        values = {finding: values for finding, values in labels.values.items() if finding not in skipped}
        devices = sorted({prediction.sample.device for prediction in predictions})
        by_device = {
            device: score([p for p in predictions if p.sample.device == device], values, labels.kinds)
            for device in devices
            if len(devices) > 1
        }
        return cls(predictions, score(predictions, values, labels.kinds), by_device, skipped=skipped)


def evaluate_model(labels: Labels, analyzer: Analyzer) -> Evaluation:
    """Score a model on the test split, or on everything if there is none, less the patients it was trained on."""
    manifest = analyzer.networks.custom
    given = {*FINDINGS, *manifest.heads}
    skipped = {finding: NO_SUCH_FINDING.format(finding=finding) for finding in labels.values if finding not in given}
    if named := sorted(labels.named & skipped.keys()):
        raise TonguescopeError(skipped[named[0]], "unknown_finding")
    trained = seen_groups(manifest, labels.samples)
    chosen = [sample for sample in labels.samples if sample.split == "test"] or labels.samples
    unseen = [sample for sample in chosen if sample.group not in trained]
    if not unseen:
        raise TonguescopeError(ALL_SEEN, "all_patients_seen")
    evaluation = Evaluation.of(predict(unseen, analyzer.networks.folder), labels, skipped)
    return replace(evaluation, left_out=len(chosen) - len(unseen))


def cross_validate(labels: Labels, count: int, method: Method) -> Evaluation:
    """Score each fold of patients with a model trained on the others. A test split stays out of it."""
    samples = [replace(sample, split="") for sample in labels.samples if sample.split != "test"]
    folds, skipped = [], plan(labels, samples, method).skipped
    for number, fold in enumerate(folds_of(samples, count, method.seed), 1):
        log.info("Fold %d of %d", number, count)
        held = set(fold)
        with tempfile.TemporaryDirectory() as scratch:
            train_custom(labels, [sample for sample in samples if sample not in held], method, Path(scratch, "model"))
            folds.append(predict(fold, Path(scratch, "model")))
    evaluation = Evaluation.of([prediction for fold in folds for prediction in fold], labels, skipped)
    return replace(evaluation, by_fold=[score(fold, labels.values, labels.kinds) for fold in folds])
