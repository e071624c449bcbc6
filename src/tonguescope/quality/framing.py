"""Whether the whole tongue is in the photo."""

import numpy as np

from tonguescope.geometry import Size, transform, turn
from tonguescope.networks.scene import Sighting

# The rough outline stops this far short of an edge that cuts it.
AT_THE_EDGE = 0.022  # of the tongue's size


def cut_share(tongue: Sighting, size: Size) -> float:
    """The longest stretch of the outline along one edge of the photo, as a share of the tongue's extent there.

    The root does not count: it runs on into the mouth, so a tight crop loses nothing by it.
    """
    points = tongue.outline
    along = transform(turn(-tongue.lean), points)[:, 1]
    front = along > along.min() + 0.3 * np.ptp(along)
    reach = max(AT_THE_EDGE * tongue.span, 0.007 * max(size))
    shares = [0.0]
    for axis in (0, 1):
        for touching in (points[:, axis] < reach, points[:, axis] > size[axis] - 1 - reach):
            if (touching & front).any():
                shares.append(
                    np.ptp(points[touching & front, 1 - axis]) / max(np.ptp(points[:, 1 - axis]), 1)
                )
    return float(max(shares))
