"""Whether the whole tongue is in the photo."""

import numpy as np

from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import transform, turn
from tonguescope.models.scene import Sighting

# The rough outline stops this far short of an edge that cuts it.
AT_THE_EDGE = 0.014  # of the tongue's size
AT_THE_PHOTOS_EDGE = 0.007  # of the photo's size, if that is more
ROOT_SHARE = 0.3  # of the length
# How much of the tongue's extent may lie along an edge. A crop that only touches it stays under this.
LONGEST_CONTACT = 0.5
# The root runs on into the mouth, so it is cut only if the edge crosses the widest part of a short tongue.
LONGEST_ROOT_CONTACT, SHORT = 0.93, 0.72


def is_cut_off(tongue: Sighting, window: Points) -> bool:
    """Whether an edge of the photo, given by its top left and bottom right, cuts the tongue."""
    points, size = tongue.outline - window[0], window[1] - window[0]
    reach = max(AT_THE_EDGE * tongue.span, AT_THE_PHOTOS_EDGE * size.max())
    if points.min() >= reach and (size - points).min() >= reach + 1:
        return False
    across, along = transform(turn(-tongue.lean), points).T
    front = along > along.min() + ROOT_SHARE * np.ptp(along)
    parts = [(front, LONGEST_CONTACT)] + [(~front, LONGEST_ROOT_CONTACT)] * int(np.ptp(along) < SHORT * np.ptp(across))
    for axis in (0, 1):
        sideways = points[:, 1 - axis]
        for touching in (points[:, axis] < reach, points[:, axis] > size[axis] - 1 - reach):
            for part, longest in parts:
                if (touching & part).any() and np.ptp(sideways[touching & part]) > longest * np.ptp(sideways):
                    return True
    return False
