"""A model, or a way of training one, against a user's own labels."""

import logging
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tonguescope import Analyzer, TonguescopeError
from tonguescope.datasets.cases import Labels
from tonguescope.datasets.splits import folds_of
from tonguescope.learning.answers import Answer, answer
from tonguescope.learning.custom.recipe import Method, train_own
from tonguescope.learning.scores import Parts, score_tables
from tonguescope.signs import FINDINGS

log = logging.getLogger(__name__)


def on_unseen(labels: Labels, analyzer: Analyzer) -> Parts:
    """The answers for the test split if there is one, less any patient whom the model was trained on."""
    own = analyzer.networks.custom
    if unknown := [name for name in labels.values if name not in FINDINGS and name not in own.heads]:
        raise TonguescopeError(f"The model has no {unknown[0]}. Give its folder with --models, or train with --folds.")
    seen = set(own.seen)
    trained = {case.group for case in labels.cases if case.sha256 in seen}
    chosen = [case for case in labels.cases if case.split == "test"] or labels.cases
    cases = [case for case in chosen if case.group not in trained]
    if not cases:
        raise TonguescopeError("The model was trained on all of these patients. Test it on others, or use --folds.")
    if len(cases) < len(chosen):
        log.info("Left out %d photos of patients whom the model was trained on.", len(chosen) - len(cases))
    return {"all": answer(cases, analyzer.networks.folder)}


def cross_validated(labels: Labels, count: int, method: Method) -> Parts:
    """Each fold's answers come from a model trained on the others. A test split stays out of it."""
    cases = [replace(case, split="") for case in labels.cases if case.split != "test"]
    parts = {}
    for number, fold in enumerate(folds_of(cases, count, method.seed), 1):
        log.info("Fold %d of %d", number, count)
        held = set(fold)
        with tempfile.TemporaryDirectory() as scratch:
            train_own(labels, [case for case in cases if case not in held], method, Path(scratch, "model"))
            parts[f"fold {number}"] = answer(fold, Path(scratch, "model"))
    return {"all": [answer for part in parts.values() for answer in part], **parts}


def by_device(answers: list[Answer]) -> Parts:
    devices = sorted({answer.case.device for answer in answers})
    parts = {f"device {name or '?'}": [answer for answer in answers if answer.case.device == name] for name in devices}
    return parts if len(parts) > 1 else {}


def evaluate_own(
    labels: Labels, models: Path | None, folds: int | None, method: Method, plots: Path | None
) -> Iterator[str]:
    analyzer = Analyzer(models)
    parts = cross_validated(labels, folds, method) if folds else on_unseen(labels, analyzer)
    yield from score_tables(labels, parts | by_device(parts["all"]))
    if plots:
        from tonguescope.learning.plots import plot_all

        plot_all(labels, parts["all"], analyzer, plots)
