"""Measures and marks against drawings whose truth is known. This is not accuracy on people."""

from collections import defaultdict

import cv2
import numpy as np

from benchmarks.accuracy.study import Study
from benchmarks.figures import mean, rate, table
from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import share_of
from tonguescope.learning.metrics.boxes import average_precision, match_boxes
from tonguescope.phantom import Phantom

# Training draws seeds from 0 up.
SEEDS = {"validation": range(100_000, 100_080), "test": range(200_000, 200_200)}
KINDS = ("fissure", "tooth_mark", "thick_coating", "yellow_coating", "peeled", "spot", "petechia")


def box_around(mask: Mask) -> tuple[float, ...]:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return left - 0.5, top - 0.5, left + width - 0.5, top + height - 0.5


def phantoms(study: Study) -> str:
    scored: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    positives = dict.fromkeys(KINDS, 0)
    coverage_errors, length_errors, color_errors = [], [], []
    for seed in SEEDS[study.part]:
        phantom = Phantom.random(seed)
        canvas = phantom.draw()
        result = study.analyzer.analyze(canvas.pixels)
        coverage_errors.append(
            100
            * abs(result.measurements.get("coating_coverage", -1) - share_of(canvas.layers()["coating"], canvas.tongue))
        )
        if (body := result.lab("body")) is not None:
            color_errors.append(float(np.linalg.norm(body - phantom.body)))
        for kind in KINDS:
            truth = [sign for sign in canvas.signs if sign.kind == kind and sign.mask.any()]
            marks = sorted((mark for mark in result.marks if mark.kind == kind), key=lambda mark: -mark.score)
            claims = match_boxes([mark.box for mark in marks], np.array([box_around(sign.mask) for sign in truth]))
            positives[kind] += len(truth)
            scored[kind] += [(mark.score, claim is not None) for mark, claim in zip(marks, claims, strict=True)]
            length_errors += [
                100 * abs(mark.length * canvas.width / truth[claim].length - 1)
                for mark, claim in zip(marks, claims, strict=True)
                if claim is not None and mark.length
            ]
    errors = [
        (
            "coating coverage, points",
            mean(coverage_errors, 1),
            "3",
            rate(error <= 3 for error in coverage_errors),
        ),
        (
            "length of a found fissure, %",
            mean(length_errors, 1),
            "10",
            rate(error <= 10 for error in length_errors),
        ),
        ("body colour, ΔE76", mean(color_errors, 1), "3", rate(error <= 3 for error in color_errors)),
    ]
    precision = [
        (f"`{kind}`", positives[kind], f"{average_precision(scored[kind], positives[kind]):.2f}") for kind in KINDS
    ]
    return "\n".join(
        [table(("", "mean error", "limit", "within it"), errors), table(("mark", "drawn", "AP50"), precision)]
    )
