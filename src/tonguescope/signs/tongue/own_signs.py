"""The findings and marks of a user's own model, beside ours or in their place."""

from dataclasses import replace

import numpy as np

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import transform
from tonguescope.language import mark_term
from tonguescope.models.layout import DARK_BODIES
from tonguescope.models.own import OwnGrade
from tonguescope.models.sessions import Networks
from tonguescope.result import Analysis, Finding
from tonguescope.segmentation.custom_view import OwnView
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.amending import with_findings, with_marks
from tonguescope.signs.reading import is_withheld, learned, spoils_a_tongue_sign
from tonguescope.signs.tongue.marking import mark
from tonguescope.signs.tongue.research import research_measurements

# A forest's vote can be unanimous, which is not certainty.
LEAST_CHANCE = 0.01


def quick_scores(chances: Floats) -> Floats:
    return np.asarray(np.log(chances + LEAST_CHANCE))


def scores_of(networks: Networks, grade: OwnGrade, view: OwnView | None, measurements: dict[str, float]) -> Floats:
    if view and not grade.measurements:
        return view.grades[grade.index : grade.index + len(grade.values)]
    row = [measurements.get(name, usual) for name, usual in grade.measurements.items()]
    return quick_scores(networks.run(grade.network, measurements=np.array([row], np.float32))[1][0])


def finding_of(name: str, grade: OwnGrade, scores: Floats, ours: Finding | None) -> Finding:
    groups = [{value: 1.0} for value in grade.values]
    if name == "body_color" and "dark" in grade.values:
        ranked = (
            [*ours.candidates, *sorted(chances := ours.probabilities or {}, key=lambda v: -chances[v])] if ours else []
        )
        groups[grade.values.index("dark")] = {next((v for v in ranked if v in DARK_BODIES), DARK_BODIES[0]): 1.0}
    probabilities = grade.probabilities(scores.astype(float))
    return learned(groups, probabilities, probabilities >= grade.floor, grade.evidence)


def with_own_signs(result: Analysis, networks: Networks, view: OwnView | None, surface: Surface) -> Analysis:
    card = networks.own
    measurements = result.measurements
    if card.needs_research and "body_rgb_r_mean" not in measurements:
        measurements = measurements | {key: round(value, 4) for key, value in research_measurements(surface).items()}
    to_grid = np.linalg.inv(surface.view.to_photo)
    kinds = [kind for kind in card.marks if not is_withheld(mark_term(kind).finding, result.quality)]
    try:
        findings = {
            name: finding_of(name, grade, scores_of(networks, grade, view, measurements), result.findings.get(name))
            for name, grade in card.grades.items()
            # The quick route rests on every measurement, so whatever undermines one undermines it.
            if not (spoils_a_tongue_sign(result.quality) if grade.measurements else is_withheld(name, result.quality))
        }
        marks = [
            mark(surface, kind, transform(to_grid, corners), score)
            for kind in kinds
            for score, corners in (view.boxes(card.marks[kind]) if view else ())
        ]
    except (IndexError, ValueError) as error:
        raise FormatError(f"The files in {networks.folder} do not belong together.") from error
    # Ours must not stand in for a withheld finding of theirs, or one column would hold two models' answers.
    ours = {name: finding for name, finding in result.findings.items() if name not in card.grades}
    return with_findings(with_marks(replace(result, findings=ours), kinds, marks), findings)
