"""The published methods that learn nothing."""

import cv2
import numpy as np

from tonguescope.imaging.color_spaces import to_lab
from tonguescope.imaging.geometry import contours_of, ellipse, fill

SIDE = 256  # pixels


def redness(pixels):
    return cv2.GaussianBlur(cv2.cvtColor(cv2.resize(pixels, (SIDE, SIDE)), cv2.COLOR_RGB2Lab)[..., 1], (0, 0), 2)


def at_full_size(outline, pixels):
    size = pixels.shape[1::-1]
    return fill(outline * size / SIDE, size)


def otsu(pixels):
    """OpenCV's threshold on a*, and the largest patch above it."""
    _, above = cv2.threshold(redness(pixels), 0, 1, cv2.THRESH_OTSU)
    return at_full_size(contours_of(above.view(bool))[0], pixels)


def snake(pixels):
    """scikit-image's active contour on a*, shrinking from an ellipse around the middle."""
    from skimage.segmentation import active_contour

    start = ellipse(SIDE / 2, SIDE / 2, 0.42 * SIDE, 0.42 * SIDE, 120)[:, ::-1]
    found = active_contour(redness(pixels) / 25, start, alpha=0.015, beta=1, gamma=0.01, max_num_iter=300)
    return at_full_size(found[:, ::-1], pixels)


def k_means(pixels, tongue):
    """The share of the tongue in the less red of two clusters of a* and b*, which start either side of the median."""
    colors = to_lab(pixels)[tongue][::4, 1:].copy()
    start = (colors[:, :1] > np.median(colors[:, 0])).astype(np.int32)
    stop = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 30, 0.05
    _, labels, centres = cv2.kmeans(colors, 2, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return float(np.mean(labels == centres[:, 0].argmin()))
