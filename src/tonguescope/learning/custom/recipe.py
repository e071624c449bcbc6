"""From checked labels to a model folder."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tonguescope.datasets.samples import Labels, Sample
from tonguescope.language import Text
from tonguescope.learning.calibration import calibrated
from tonguescope.learning.custom.planning import CANNOT_LEARN, ONE_VALUE, Method, check_skipped, plan
from tonguescope.learning.metrics.boxes import average_precision, best_threshold
from tonguescope.learning.predictions import Prediction, grade_outcomes, mark_outcomes, predict
from tonguescope.learning.scores import Scores, score
from tonguescope.learning.seen import with_seen
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.signs import FINDINGS, MARKS
from tonguescope.stored import new_folder

FEWEST_TO_JUDGE = 5  # held-out grades, for a finding to take the place of the shipped one
# Where the few held-out marks all scored well, other photos' marks may not.
HIGHEST_SCORE_THRESHOLD = 0.3
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    """What was learned, what of it the folder keeps, and both models' scores on the held-out photos."""

    trained: Manifest
    kept: Manifest
    custom: Scores
    shipped: Scores
    skipped: dict[str, Text]  # the findings that could not be learned, each with a sentence on why


def calibrate_network(manifest: Manifest, held_out: list[Prediction]) -> Manifest:
    """Set each head's temperature and conformal threshold, and each detector's score threshold."""
    heads, detectors = dict(manifest.heads), dict(manifest.detectors)
    for name, head in manifest.custom_heads.items():
        outcomes = grade_outcomes(held_out, name, head.values)
        answered = outcomes.predicted < len(outcomes.values)
        heads[name] = calibrated(head, np.log(outcomes.probabilities[answered] + 1e-6), outcomes.truth[answered])
    for kind, detector in manifest.detectors.items():
        found, drawn = mark_outcomes(held_out, kind)
        if found and drawn:
            detectors[kind] = replace(detector, least_score=min(best_threshold(found, drawn), HIGHEST_SCORE_THRESHOLD))
    return replace(manifest, heads=heads, detectors=detectors)


def drop_regressions(
    manifest: Manifest, labels: Labels, custom: list[Prediction], shipped: list[Prediction]
) -> Manifest:
    """Drop each output that the shipped model gives too, unless the custom one does as well on the held-out photos."""

    def correct(predictions: list[Prediction], name: str) -> int:
        fair = [each for each in predictions if name not in each.sample.corrections_only]
        outcomes = grade_outcomes(fair, name, labels.values[name])
        return int(np.sum(outcomes.predicted == outcomes.truth)) if len(outcomes.truth) >= FEWEST_TO_JUDGE else 0

    def overlap(predictions: list[Prediction]) -> float:
        return float(sum(each.outline_figures[0] for each in predictions if each.sample.has_outline))

    def precision(predictions: list[Prediction], kind: str) -> float:
        return average_precision(*mark_outcomes(predictions, kind))

    def is_as_good(after: float, before: float) -> bool:
        # With too little held out to judge by, both score zero.
        return after >= before and after > 0

    heads = {
        name: head
        for name, head in manifest.heads.items()
        if name not in FINDINGS or is_as_good(correct(custom, name), correct(shipped, name))
    }
    detectors = {
        kind: detector
        for kind, detector in manifest.detectors.items()
        if kind not in MARKS or is_as_good(precision(custom, kind), precision(shipped, kind))
    }
    # A network that finds no outline falls back on the shipped one, so a tie proves nothing.
    outline = manifest.outline and overlap(custom) > overlap(shipped)
    return replace(manifest, heads=heads, detectors=detectors, outline=outline)


def train_custom(labels: Labels, samples: list[Sample], method: Method, out: Path) -> Training:
    """Write a model folder from these samples, of which a part is held out to calibrate and score it."""
    laid_out = plan(labels, samples, method)
    planned, fit, validation, skipped = laid_out.manifest, laid_out.fit, laid_out.validation, dict(laid_out.skipped)
    log.info("Training on %d photos, and holding out %d of other patients.", len(fit), len(validation))
    checkpoint = None
    with new_folder(out) as folder:

        def predict_with(manifest: Manifest) -> list[Prediction]:
            manifest.save(folder / MANIFEST_FILE)
            return predict(validation, folder)

        shipped = predict(validation, None, research=bool(method.quick))
        if method.quick:
            from tonguescope.learning.custom.quick import fit_classifiers

            measured = predict(fit, None, research=True)
            trained = fit_classifiers(planned, measured, method.quick, method.seed, folder)
            for finding in planned.heads.keys() - trained.heads.keys():
                skipped[finding] = CANNOT_LEARN.format(finding=finding, reason=ONE_VALUE)
            check_skipped(skipped, labels, trained)
        else:
            from tonguescope.learning.custom.fitting import fit_network

            checkpoint = fit_network(
                fit, validation, planned, method.backbone, method.effort, method.seed, folder, out.resolve().parent
            )
            trained = calibrate_network(planned, predict_with(planned))
        custom = predict_with(trained)
        kept = drop_regressions(trained, labels, custom, shipped)
        if method.quick:
            # Fitting again with the held-out photos costs seconds, and with few labels every one counts.
            unfitted = replace(kept, heads={name: planned.heads[name] for name in kept.heads})
            kept = fit_classifiers(unfitted, measured + shipped, method.quick, method.seed, folder)
        with_seen(kept, samples).save(folder / MANIFEST_FILE)
        for network in {*trained.networks} - {*kept.networks}:
            (folder / f"{network}.onnx").unlink()
    if checkpoint:
        checkpoint.unlink()
    values = {name: labels.values[name] for name in trained.heads}
    shipped_values = {name: values[name] for name in values if name in FINDINGS}
    return Training(
        trained,
        kept,
        score(custom, values, trained.detectors, trained.outline),
        score(shipped, shipped_values, trained.detectors.keys() & MARKS, trained.outline),
        skipped,
    )
