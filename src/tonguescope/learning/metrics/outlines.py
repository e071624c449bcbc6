"""An outline against the true mask, by the measures that papers on segmentation give."""

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask

MEASURES = ("tongue IoU", "PA", "MPA", "mIoU", "FWIoU")


def outline_figures(found: Mask, truth: Mask) -> Floats:
    """The MEASURES for one photo, over its two classes: background and tongue."""
    both, called, true = (np.count_nonzero(mask) for mask in (found & truth, found, truth))
    hits = np.array([truth.size - called - true + both, both])
    sizes, calls = np.array([truth.size - true, true]), np.array([truth.size - called, called])
    overlaps = hits / np.maximum(sizes + calls - hits, 1)
    accuracies = hits / np.maximum(sizes, 1)
    return np.array(
        [overlaps[1], hits.sum() / truth.size, accuracies.mean(), overlaps.mean(), overlaps @ sizes / truth.size]
    )
