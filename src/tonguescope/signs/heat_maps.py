"""What drove each learned grade."""

import numpy as np

from tonguescope.imaging.geometry import corners, transform
from tonguescope.models.layout import GRADES
from tonguescope.result import Finding, HeatMap, polygon_of
from tonguescope.segmentation.tongue.view import GRID
from tonguescope.signs.exam import TongueExam


def heat_maps(exam: TongueExam, findings: dict[str, Finding]) -> dict[str, HeatMap]:
    """Every score is a sum over cells and every head is linear, so each cell's part is exact.

    The parts that measured colour and the marks' total extent play belong to no one place, and are left out.
    """
    view = exam.surface.view
    frame = polygon_of(transform(view.to_photo, corners((GRID, GRID))))
    maps = {}
    for grade in GRADES:
        head = exam.head(grade)
        weights = np.array(head.weights)
        best = head.probabilities(exam.features).argmax()
        lead = weights[best] - np.delete(weights, best, 0).mean(0)
        cells = np.sum(
            [
                weight * view.score_maps[name]
                for name, weight in zip(head.inputs, lead, strict=True)
                if name in view.score_maps
            ],
            0,
        )
        maps["greasiness" if grade == "greasy" else grade] = HeatMap(frame, tuple(map(tuple, cells.round(4).tolist())))
    return {name: cells for name, cells in maps.items() if name in findings.keys() - exam.networks.custom.heads}
