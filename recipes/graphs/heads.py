"""A manifest's heads as a graph: from the networks' scores to calibrated probabilities."""

from typing import TypeAlias

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import constant, op, product, sigmoid
from tonguescope.models.heads import Camera, OrdinalFit, Scale, SoftmaxHead
from tonguescope.models.layout import GRADE_SCORES, SCORES

FEATURES = (*SCORES, *GRADE_SCORES)
# A device corrects no colour, so no photo is in true colour. The `camera` output is an index into these.
CAMERAS: tuple[Camera, ...] = ("unknown", "rated")

Features: TypeAlias = Array  # one number for each of FEATURES


def step_probabilities(scale: Scale, features: Features) -> Array:
    weights = np.zeros(len(FEATURES))
    weights[[FEATURES.index(name) for name in scale.weights]] = list(scale.weights.values())
    above = sigmoid(product(features, constant(weights)) - constant(scale.cutoffs))
    return ndx.concat([constant([1]), above]) - ndx.concat([above, constant([0])])


def ordinal_probabilities(fit: OrdinalFit, features: Features) -> Array:
    probabilities = step_probabilities(fit.scales[0], features)
    for scale in fit.scales[1:]:
        steps = step_probabilities(scale, features)
        probabilities = ndx.concat([steps[0] * probabilities, steps[1:]])
    return probabilities


def softmax_probabilities(head: SoftmaxHead, grades: Array) -> Array:
    scores = grades[head.index : head.index + len(head.values)] / head.temperature
    return ndx.asarray(op.softmax(scores.unwrap_spox()))
