"""From checked labels to a model folder."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Literal

import numpy as np

from tonguescope.datasets.cases import Case, Labels
from tonguescope.datasets.splits import fit_and_validation
from tonguescope.errors import TonguescopeError
from tonguescope.learning.answers import Answer, all_boxes, answer, graded
from tonguescope.learning.custom.calibration import calibrated
from tonguescope.learning.metrics.boxes import average_precision, best_threshold
from tonguescope.learning.scores import SHIPPED_ROW, score_tables
from tonguescope.models.heads import SoftmaxHead
from tonguescope.models.manifest import MANIFEST_FILE, Detector, Manifest
from tonguescope.signs import FINDINGS, MARKS
from tonguescope.stored import new_folder

MOST_VALUES = 20
# Where the few held-out marks all scored well, other photos' marks may not.
HIGHEST_LEAST_SCORE = 0.3
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Method:
    quick: Literal["svm", "forest"] | None = None
    backbone: str | None = None
    effort: float = 1.0
    seed: int = 0


def plan(labels: Labels, cases: list[Case], method: Method) -> Manifest:
    """What there is to learn."""
    for name, values in labels.values.items():
        counts = Counter(vote for case in labels.cases for vote in set(case.votes[name].values()))
        if name in FINDINGS and FINDINGS[name].part != "tongue":
            raise TonguescopeError(
                f"{name} is not seen on top of the tongue, so it cannot be learned. Choose with --finding."
            )
        if not 2 <= len(values) <= MOST_VALUES:
            raise TonguescopeError(
                f"{name} has {len(values)} values, and learning needs 2 to {MOST_VALUES}. Choose with --finding."
            )
        if name not in FINDINGS and (lone := [value for value in values if counts[value] == 1]):
            raise TonguescopeError(
                f"{name} is {lone[0]!r} in only one photo. Mend it if it is a slip, or else clear it."
            )
    if not fit_and_validation(cases, method.seed)[0]:
        raise TonguescopeError("Every photo is in the validation or test split, so there is none to train on.")
    if method.quick and not labels.values:
        raise TonguescopeError("The quick route learns only grades, and there are none.")
    indices = accumulate((1 if method.quick else len(values) for values in labels.values.values()), initial=0)
    return Manifest(
        {
            name: SoftmaxHead(values, index, "agreement" if name in labels.by_model else "rated")
            for (name, values), index in zip(labels.values.items(), indices, strict=False)
        },
        {kind: Detector(index) for index, kind in enumerate(labels.kinds) if not method.quick},
        not method.quick and any(case.has_outline for case in cases),
        tuple(sorted({case.sha256 for case in cases})),
    )


def tuned(card: Manifest, answers: list[Answer]) -> Manifest:
    """With the temperatures, floors and least scores that suit the network's answers on held-out photos."""
    grades, marks = {}, dict(card.detectors)
    for name, grade in card.heads.items():
        seen = graded(answers, name, grade.values)
        given = seen.called < len(seen.values)
        grades[name] = calibrated(grade, np.log(seen.chances[given] + 1e-6), seen.truth[given])
    for kind, mark in card.detectors.items():
        found, drawn = all_boxes(answers, kind)
        if found and drawn:
            marks[kind] = replace(mark, least_score=min(best_threshold(found, drawn), HIGHEST_LEAST_SCORE))
    return replace(card, heads=grades, detectors=marks)


def without_the_worse(card: Manifest, labels: Labels, own: list[Answer], shipped: list[Answer]) -> Manifest:
    """Where the shipped model already gives an answer, and a better one on the held-out photos, it stays."""

    def accuracy(answers: list[Answer], name: str) -> float:
        seen = graded(answers, name, labels.values[name])
        return float(np.sum(seen.called == seen.truth))

    def overlap(answers: list[Answer]) -> float:
        return float(sum(answer.outline()[0] for answer in answers if answer.case.has_outline))

    def precision(answers: list[Answer], kind: str) -> float:
        return average_precision(*all_boxes(answers, kind))

    def holds_up(before: float, after: float) -> bool:
        """With nothing held out to judge by, both score zero."""
        return after >= before and after > 0

    grades = {
        n: g for n, g in card.heads.items() if n not in FINDINGS or holds_up(accuracy(shipped, n), accuracy(own, n))
    }
    marks = {
        k: m for k, m in card.detectors.items() if k not in MARKS or holds_up(precision(shipped, k), precision(own, k))
    }
    # A network that finds no outline falls back on the shipped one, so a tie proves nothing.
    return replace(card, heads=grades, detectors=marks, outline=card.outline and overlap(own) > overlap(shipped))


def fit_quickly(card: Manifest, answers: list[Answer], method: Method, folder: Path) -> Manifest:
    from tonguescope.learning.custom.quick import fit_quick

    assert method.quick
    return replace(
        card,
        heads={
            name: fit_quick(answers, name, grade, method.quick, method.seed, folder)
            for name, grade in card.heads.items()
        },
    )


def train_own(labels: Labels, cases: list[Case], method: Method, out: Path) -> str:
    """Writes a model folder from these cases, and gives its figures on the part of them that was held out."""
    planned = plan(labels, cases, method)
    fit, validation = fit_and_validation(cases, method.seed)
    log.info("Training on %d photos, and holding out %d of other patients.", len(fit), len(validation))
    checkpoint = None
    with new_folder(out) as folder:

        def answers_with(card: Manifest) -> list[Answer]:
            card.save(folder / MANIFEST_FILE)
            return answer(validation, folder)

        shipped = answer(validation, None, research=bool(method.quick))
        if method.quick:
            measured = answer(fit, None, research=True)
            trained = fit_quickly(planned, measured, method, folder)
        else:
            from tonguescope.learning.custom.fitting import fit_network

            checkpoint = fit_network(
                fit, validation, planned, method.backbone, method.effort, method.seed, folder, out.resolve().parent
            )
            trained = tuned(planned, answers_with(planned))
        own = answers_with(trained)
        card = without_the_worse(trained, labels, own, shipped)
        if method.quick:
            # It costs seconds, and with few labels every one counts.
            card = fit_quickly(
                replace(card, heads={name: planned.heads[name] for name in card.heads}),
                measured + shipped,
                method,
                folder,
            )
        card.save(folder / MANIFEST_FILE)
        for file in folder.glob("own*.onnx"):
            if file.stem not in card.networks:
                file.unlink()
        learned = replace(
            labels, cases=[replace(case, mask=None, annotation=None) for case in cases] if method.quick else cases
        )
        report = summary(learned, trained, card, {"yours": own, SHIPPED_ROW: shipped})
        (folder / "validation.md").write_text(report, "utf-8")
    if checkpoint:
        checkpoint.unlink()
    return report


def summary(labels: Labels, trained: Manifest, kept: Manifest, parts: dict[str, list[Answer]]) -> str:
    def contents(card: Manifest) -> list[str]:
        return [*["the outline"] * card.outline, *card.heads, *(f"{kind} marks" for kind in card.detectors)]

    dropped = [part for part in contents(trained) if part not in contents(kept)]
    lines = [
        "# On the held-out photos\n\nThey also tuned the model, so test it on others too.\n",
        *score_tables(labels, parts, with_outline=trained.outline),
        f"The model gives {', '.join(contents(kept)) or 'nothing of its own'}.",
    ]
    if dropped:
        lines.append(
            f"The held-out photos do not show yours to be as good, so the shipped model stays for {', '.join(dropped)}."
        )
    return "\n".join(lines) + "\n"
