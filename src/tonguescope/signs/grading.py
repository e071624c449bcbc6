"""From a manifest's heads and detectors to findings and marks. Shipped and custom models take the same path."""

from dataclasses import replace

import numpy as np

from tonguescope.imaging.geometry import transform
from tonguescope.models.heads import Head, Prediction
from tonguescope.models.layout import SHARE_GAIN
from tonguescope.result import Finding, Mark
from tonguescope.segmentation.tongue.surface import GradedCoating, Surface, map_surface
from tonguescope.signs import MARKS, sign_of
from tonguescope.signs.amending import agreeing
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import mark
from tonguescope.signs.outputs import TongueOutputs
from tonguescope.signs.reading import from_probabilities
from tonguescope.signs.research import research_measurements


def ungrouped(name: str, prediction: Prediction, outputs: TongueOutputs) -> Prediction:
    """Put our likeliest value in place of a class that stands for several, such as `dark`."""
    groups = {key: values for key, values in sign_of(name).groups.items() if key in prediction.probabilities}
    if not groups:
        return prediction
    ours = outputs.predict(outputs.networks.shipped.heads[name], outputs.camera, {}).probabilities
    best = {key: max(values, key=lambda value: ours.get(value, 0)) for key, values in groups.items()}
    probabilities: dict[str, float] = {}
    for value, probability in prediction.probabilities.items():
        probabilities[best.get(value, value)] = probabilities.get(best.get(value, value), 0) + probability
    return replace(prediction, probabilities=probabilities, rated=tuple(best.get(v, v) for v in prediction.rated))


def grade(name: str, head: Head, outputs: TongueOutputs, measurements: dict[str, float]) -> Finding:
    prediction = ungrouped(name, outputs.predict(head, outputs.camera, measurements), outputs)
    plausible, sign = prediction.plausible, sign_of(name, prediction.probabilities)
    if outputs.correction.color.estimated:
        # An estimated profile improves the best guess, but rules nothing more out.
        plausible |= ungrouped(name, outputs.predict(head, "unknown", measurements), outputs).plausible
    if not sign.values.keys() >= prediction.probabilities.keys():
        raise outputs.networks.mismatch()
    finding = from_probabilities(prediction.probabilities, plausible, "agreement", sign.scales)
    return replace(finding, evidence="rated") if finding.value in prediction.rated else finding


def examine_top(outputs: TongueOutputs) -> TongueExam:
    """Grade every finding that is read from the picture, and map the surface to agree with them."""
    manifest, waiting = outputs.networks.manifest, outputs.networks.manifest.from_measurements
    heads = outputs.networks.shipped.heads | {n: head for n, head in manifest.heads.items() if n not in waiting}
    findings = agreeing({name: grade(name, head, outputs, {}) for name, head in heads.items()})
    coating = GradedCoating(
        share=outputs.features["expected_coating_share"] / SHARE_GAIN,
        scant=findings["coating_thickness"].value == "none",
        black=findings["coating_color"].value in MARKS["black_coating"].values,
        yellow=findings["coating_color"].value == "yellow",
    )
    surface = map_surface(outputs.view, coating)
    return TongueExam(surface, findings, outputs.score_maps, outputs.correction.gives_true_color)


def classify_measurements(
    outputs: TongueOutputs, surface: Surface, measurements: dict[str, float]
) -> dict[str, Finding]:
    """Grade the findings whose heads read the measurements."""
    manifest = outputs.networks.manifest
    known = measurements | research_measurements(surface) if manifest.from_measurements else {}
    return {name: grade(name, manifest.heads[name], outputs, known) for name in manifest.from_measurements}


def detect_marks(outputs: TongueOutputs, surface: Surface) -> list[Mark]:
    """Run the manifest's detectors."""
    to_grid = np.linalg.inv(surface.view.to_photo)
    try:
        return [
            mark(surface, kind, transform(to_grid, corners), score)
            for kind, detector in outputs.networks.manifest.detectors.items()
            for score, corners in (outputs.custom.boxes(detector) if outputs.custom else ())
        ]
    except (IndexError, ValueError) as error:
        raise outputs.networks.mismatch() from error
