"""What drove each learned finding."""

import cv2
import numpy as np

from tonguescope.imaging.geometry import corners, transform
from tonguescope.models.heads import SoftmaxHead
from tonguescope.result import Finding, HeatMap, polygon_of
from tonguescope.segmentation.tongue.view import GRID
from tonguescope.signs.outputs import TongueOutputs

CELLS = 20  # along each side


def map_heat(outputs: TongueOutputs, findings: dict[str, Finding]) -> dict[str, HeatMap]:
    """Give each cell's part in each finding. It is exact, as every score is a sum over cells and every head is linear.

    The part that measured colour plays belongs to no one place, and is left out. Custom networks give no cells.
    """
    frame = polygon_of(transform(outputs.view.to_photo, corners((GRID, GRID))))
    cells = {
        name: cv2.resize(grid, (CELLS, CELLS), interpolation=cv2.INTER_AREA) * grid.size / CELLS**2
        for name, grid in outputs.score_maps.items()
    }
    maps = {}
    for name, head in outputs.networks.manifest.heads.items():
        if not isinstance(head, SoftmaxHead):
            weights = head.lead(outputs.features, outputs.camera, findings[name].value)
            heat = np.sum([weight * cells[score] for score, weight in weights.items() if score in cells], 0, float)
            maps[name] = HeatMap(frame, tuple(map(tuple, heat.round(4).tolist())))
    return maps
