"""Deciding what can be learned from a set of labels."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from tonguescope.datasets.samples import Labels, Sample
from tonguescope.datasets.splits import VALIDATION_FOLDS, fit_and_validation
from tonguescope.errors import LabelError, TonguescopeError
from tonguescope.language import Text
from tonguescope.models.heads import SoftmaxHead
from tonguescope.models.manifest import Detector, Manifest
from tonguescope.signs import FINDINGS

MOST_VALUES = 20
FEWEST_PATIENTS = VALIDATION_FOLDS
CANNOT_LEARN = Text("{finding} cannot be learned: {reason}.", "无法学习 {finding}：{reason}。")
NOT_ON_TOP = Text("it is not seen on top of the tongue", "它不在舌面上")
TOO_MANY_VALUES = Text("it has {count} values, and the most is {most}", "它有 {count} 种取值，最多只能有 {most} 种")
TOO_FEW_PATIENTS = Text(
    "it needs grades from {fewest} patients, and has {count}", "只有 {count} 位患者有此评级，至少需要 {fewest} 位"
)
ONE_VALUE = Text("the usable training photos do not have two values of it", "可用的训练照片中不足两种取值")
LONE_VALUE = Text(
    "it is {value!r} in only one photo. Mend that if it is a slip, or else clear it",
    "只有一张照片的取值是 {value!r}。若是笔误请改正，否则请清空",
)
ALL_HELD_OUT = Text(
    "Every photo is in the validation or test split, so there is none to train on.",
    "所有照片都在验证集或测试集中，没有可用于训练的。",
)
NOTHING_TO_LEARN = Text(
    "There is nothing to learn. That takes grades or, without --quick, outlines or boxes.",
    "没有可学习的内容。需要有评级；不用 --quick 时，也可以是轮廓或方框。",
)


@dataclass(frozen=True)
class Method:
    quick: Literal["svm", "forest"] | None = None
    backbone: str | None = None
    effort: float = 1.0
    seed: int = 0


@dataclass(frozen=True)
class Plan:
    manifest: Manifest  # what the model is to give
    fit: list[Sample]
    validation: list[Sample]
    skipped: dict[str, Text]  # the findings that cannot be learned, each with a sentence on why


def obstacle(finding: str, labels: Labels, samples: list[Sample], fit: list[Sample]) -> Text | None:
    """Why a finding cannot be learned, if it cannot."""
    values = labels.values[finding]
    patients = len({sample.group for sample in samples if sample.votes[finding]})
    counts = Counter(vote for sample in labels.samples for vote in set(sample.votes[finding].values()))
    if finding in FINDINGS and FINDINGS[finding].part != "tongue":
        return NOT_ON_TOP
    if len(values) > MOST_VALUES:
        return TOO_MANY_VALUES.format(count=len(values), most=MOST_VALUES)
    if patients < FEWEST_PATIENTS:
        return TOO_FEW_PATIENTS.format(count=patients, fewest=FEWEST_PATIENTS)
    # A typed scale has no list of values to catch a slip. The app's and the grading page's have.
    if finding in labels.named - FINDINGS.keys() and (lone := [value for value in values if counts[value] == 1]):
        return LONE_VALUE.format(value=lone[0])
    return ONE_VALUE if len({vote for sample in fit for vote in sample.votes[finding].values()}) < 2 else None


def check_skipped(skipped: dict[str, Text], labels: Labels, manifest: Manifest) -> None:
    """Raise if a finding that was asked for by name is among the skipped, or if nothing is left."""
    if named := [reason for finding, reason in skipped.items() if finding in labels.named]:
        raise LabelError(named)
    if not manifest.networks:
        raise LabelError([*skipped.values(), NOTHING_TO_LEARN])


def plan(labels: Labels, samples: list[Sample], method: Method) -> Plan:
    """Split these samples, and lay out an output for everything that can be learned from them."""
    fit, validation = fit_and_validation(samples, method.seed)
    if not fit:
        raise TonguescopeError(ALL_HELD_OUT, "nothing_to_train_on")
    skipped = {
        finding: CANNOT_LEARN.format(finding=finding, reason=reason)
        for finding in labels.values
        if (reason := obstacle(finding, labels, samples, fit))
    }
    learned = {finding: values for finding, values in labels.values.items() if finding not in skipped}
    indices = accumulate((1 if method.quick else len(values) for values in learned.values()), initial=0)
    manifest = Manifest(
        heads={
            finding: SoftmaxHead(values, index, "agreement" if finding in labels.model_labelled else "rated")
            for (finding, values), index in zip(learned.items(), indices, strict=False)
        },
        detectors={kind: Detector(index) for index, kind in enumerate(labels.kinds) if not method.quick},
        outline=not method.quick and any(sample.has_outline for sample in fit),
    )
    check_skipped(skipped, labels, manifest)
    return Plan(manifest, fit, validation, skipped)
