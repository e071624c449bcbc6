"""Model-labelled maps for real photos, which have grades and counts but no marks.

Each rule keeps as many of the likeliest places as the counts ask for. The rules are noisy; the network,
which also sees exactly drawn signs, learns what they have in common.
"""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.color_spaces import to_lab
from tonguescope.imaging.geometry import blur, blur_within, inward_normals, ramp, resample, smooth_loop
from tonguescope.phantom.canvas import Canvas
from tonguescope.phantom.signs import tooth_frame, tooth_print
from tonguescope.segmentation.tongue.glare import MIN_HIGHLIGHT, highlight_strength
from tonguescope.segmentation.tongue.ridges import dark_ridges


def highlights(canvas: Canvas) -> Mask:
    return np.asarray((highlight_strength(canvas.pixels) > 0.7 * MIN_HIGHLIGHT) & (canvas.along > 0.3))


def fissure_map(canvas: Canvas, count: int, tallest: float) -> Mask:
    """The strongest dark lines. `tallest` is the tallest one's height, as a share of the tongue's."""
    if not count:
        return np.zeros_like(canvas.tongue)
    green = np.log(canvas.image[..., 1] + 8)
    # Clipping highlights keeps the gaps between them from counting as lines.
    green = np.minimum(green, blur_within(green, canvas.tongue, 9) + 0.03)
    ridges = np.maximum(dark_ridges(green, 1.6), dark_ridges(green, 2.8))
    inside = (canvas.depth > 0.06) & (canvas.along > 0.08)
    ridges *= inside * ramp(canvas.depth, 0.0, 0.18) * ramp(canvas.along, 1.05, 0.75)
    ridges *= ramp(blur(highlights(canvas), 5), 0.3, 0.02) * (1 - 0.35 * canvas.across**2)
    level = max(np.quantile(ridges[inside], 0.955), 0.36 * np.quantile(ridges[inside], 0.999))
    lines, labels, stats, _ = cv2.connectedComponentsWithStats((ridges > level).view(np.uint8))
    strength = np.bincount(labels.ravel(), (ridges - 0.7 * level).ravel(), lines)
    strength[(np.hypot(stats[:, 2], stats[:, 3]) < 0.04 * canvas.width) | (np.arange(lines) == 0)] = 0
    # A tall fissure often comes out in pieces.
    best = np.argsort(-strength)[: count + int(tallest / 0.17)]
    return np.isin(labels, best[strength[best] > 0.08 * strength.max()])


def tooth_mark_map(canvas: Canvas, count: int) -> Mask:
    """The stretches of the edge that are most dented and most shaded."""
    marks = np.zeros_like(canvas.tongue)
    if not count:
        return marks
    edge = smooth_loop(resample(canvas.outline, 400), 1.5)
    trend = smooth_loop(edge, 7)
    normals = inward_normals(trend)
    offset = ((edge - trend) * normals).sum(1)
    dent = (offset - smooth_loop(offset, 9)) / canvas.width
    green = blur_within(np.log(canvas.image[..., 1] + 8), canvas.tongue, 2)
    rim = np.mean([sample(green, trend + normals * depth * canvas.width) for depth in (0.02, 0.035, 0.05)], 0)
    shade = smooth_loop(rim, 10) - smooth_loop(rim, 2.2)
    score = dent / 0.003 + shade / 0.035
    score[
        (edge[:, 1] < canvas.top + 0.33 * canvas.length) | (score < np.maximum(np.roll(score, 1), np.roll(score, -1)))
    ] = -np.inf
    # The very tip often has a notch of its own.
    score -= 1.0 * (abs(edge[:, 0] - canvas.point(0, 1)[0]) < 0.1 * canvas.width)
    for _ in range(count):
        best = int(score.argmax())
        if score[best] > 0:
            marks |= tooth_print(*tooth_frame(canvas, edge[best], normals[best]), 0.05) < 1
        score[np.hypot(*(edge - edge[best]).T) < 0.11 * canvas.width] = -np.inf
    return np.asarray(marks & canvas.tongue)


def sample(values: Floats, points: Floats) -> Floats:
    x, y = points.round().astype(int).clip(0, len(values) - 1).T
    return np.asarray(values[y, x])


def coating_maps(canvas: Canvas, share: float, thick: bool, color: str) -> dict[str, Mask]:
    """The least red `share` of the tongue; its core if it is thick; its yellowest part if it is yellow."""
    lab = to_lab(canvas.pixels)
    brightness = lab[..., 0] + 16
    matte = canvas.tongue & (blur(highlights(canvas), 2) < 0.1)
    redness, yellowness = (blur_within(lab[..., axis] / brightness, matte, 0.024 * canvas.width) for axis in (1, 2))
    # Shading and highlights make the rim look less red than it is.
    bareness = redness + 0.1 * ramp(canvas.depth, 0.06, 0) * ramp(canvas.along, 0.1, 0.4)
    # So does the sheen on the front half.
    bareness += 0.035 * canvas.along + 0.06 * blur(canvas.tongue & ~matte, 0.04 * canvas.width)

    def lowest(values: Floats, part: float) -> Mask:
        return np.asarray((values < np.quantile(values[canvas.tongue], share * part)) & canvas.tongue)

    coating = lowest(bareness, 1)
    yellow = lowest(0.6 * bareness - yellowness, {"white": 0, "light_yellow": 0.45, "yellow": 0.75}[color])
    return {
        "coating": coating,
        "thick_coating": lowest(bareness, 0.7 * thick),
        "yellow_coating": yellow & coating,
    }
