"""Drawing signs, on a phantom or into a real photo. Sizes are in tongue widths."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tonguescope.imaging.arrays import Floats, Mask, Points
from tonguescope.imaging.geometry import (
    SUBPIXEL_BITS,
    blur,
    depth_inside,
    inward_normals,
    ramp,
    resample,
    smooth_loop,
)
from tonguescope.phantom.canvas import Canvas, Sign

TOOTH_MARK_REACH = 0.06  # how far in from the edge a tooth presses


def draw_fissure(canvas: Canvas, length: float) -> None:
    """A wandering crack, clear of the others. Nothing is drawn if there is no room for it."""
    rng = canvas.rng
    room = depth_inside(canvas.tongue & ~canvas.layers()["fissure"]) > 0.055 * canvas.width
    steps = 14
    for _ in range(40):
        heading = rng.normal(np.pi / 2, 0.3) if rng.random() < 0.6 else rng.uniform(0, np.pi)
        headings = heading + np.cumsum(rng.normal(0, 0.1, steps)) + rng.normal(0, 0.14, steps)
        moves = np.stack([np.cos(headings), np.sin(headings)], 1) * length * canvas.width / steps
        path = np.vstack([[0, 0], np.cumsum(moves, 0)])
        path += canvas.point(rng.normal(0, 0.3), rng.uniform(0.25, 0.7)) - path.mean(0)
        x, y = np.clip(path, 0, np.array(room.shape[::-1]) - 1).astype(int).T
        if room[y, x].all() and canvas.along[y, x].min() > 0.12:
            break
    else:
        return
    line = np.zeros(canvas.tongue.shape, np.uint8)
    cv2.polylines(line, [(path * 2**SUBPIXEL_BITS).astype(np.int32)], False, 1, shift=SUBPIXEL_BITS)
    distance = depth_inside(line == 0) / canvas.width
    half_width = rng.uniform(0.004, 0.009)
    crack = np.exp(-((distance / (half_width * (1 + 0.25 * canvas.noise(0.03)).clip(0.6))) ** 2))
    canvas.tint((0.8, 0.5, 0.53), crack * rng.uniform(0.45, 1.1) * (1 + 0.18 * canvas.noise(0.02)))
    canvas.tint((0.95, 0.9, 0.91), np.exp(-((distance / (3 * half_width)) ** 2)) * rng.random())
    canvas.signs.append(Sign("fissure", distance <= half_width + 0.002, length * canvas.width))


def tooth_frame(canvas: Canvas, point: Points, normal: Points) -> tuple[Floats, Floats]:
    """Every pixel's distance along the edge and in from it, seen from a point on the edge."""
    x, y = (canvas.x - float(point[0])) / canvas.width, (canvas.y - float(point[1])) / canvas.width
    normal_x, normal_y = normal.tolist()
    return y * normal_x - x * normal_y, x * normal_x + y * normal_y


def tooth_print(sideways: Floats, inward: Floats, half_length: float) -> Floats:
    """Under 1 where a tooth has pressed."""
    return np.asarray(np.hypot(sideways / half_length, inward / TOOTH_MARK_REACH))


def draw_tooth_marks(canvas: Canvas, count: int) -> None:
    """Dents along the sides and tip; one in four is only a dark scallop. Draw them before other signs."""
    rng = canvas.rng
    edge = smooth_loop(resample(canvas.outline, 400), 4)
    normals = inward_normals(edge)
    free = edge[:, 1] > canvas.top + 0.36 * canvas.length
    prints: list[tuple[Floats, float]] = []
    push = np.zeros((*canvas.tongue.shape, 2), np.float32)
    while len(prints) < count and free.any():
        index = rng.choice(np.flatnonzero(free))
        free &= np.hypot(*(edge - edge[index]).T) > 0.145 * canvas.width
        sideways, inward = tooth_frame(canvas, edge[index], normals[index])
        half_length = rng.uniform(0.045, 0.06)
        depth = rng.uniform(0.012, 0.03) if rng.random() < 0.75 else 0.0
        bump = np.exp(-((sideways / half_length * 1.25) ** 2) - (inward / 0.09) ** 2)
        push += bump[..., None] * (normals[index] * depth * canvas.width).astype(np.float32)
        darkness = rng.uniform(0.3 if depth else 0.6, 1.0)
        prints.append((tooth_print(sideways, inward - depth / 2, half_length), darkness))
    source = (canvas.x - push[..., 0], canvas.y - push[..., 1])
    canvas.image = cv2.remap(canvas.image, *source, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    canvas.tongue = cv2.remap(canvas.tongue.astype(np.float32), *source, cv2.INTER_LINEAR) > 0.5
    for pressed, darkness in prints:
        canvas.tint((0.83, 0.68, 0.72), ramp(pressed, 1.15, 0.55) * canvas.tongue * darkness)
        canvas.signs.append(Sign("tooth_mark", (pressed < 1) & canvas.tongue))


def patch(canvas: Canvas, centre: Points, radii: ArrayLike, raggedness: float = 0.1) -> Floats:
    """Under 1 inside a ragged ellipse."""
    radius_x, radius_y = (np.asarray(radii) * canvas.width).tolist()
    distance = np.hypot((canvas.x - float(centre[0])) / radius_x, (canvas.y - float(centre[1])) / radius_y)
    return np.asarray(distance * (1 + raggedness * (canvas.noise(0.1) + 0.4 * canvas.noise(0.03))))


def draw_peeled(canvas: Canvas, radius: float) -> Mask:
    """A smooth red island where the coating has gone, often with a pale rim."""
    rng = canvas.rng
    centre = canvas.point(rng.uniform(-0.8, 0.8), rng.uniform(0.2, 0.75))
    distance = patch(canvas, centre, (radius, radius * rng.uniform(0.8, 1.7)), rng.uniform(0.06, 0.26))
    island = (distance < 1) & canvas.tongue
    edge = canvas.tongue & (canvas.depth < 0.1) & (canvas.along > 0.4)
    under = blur(canvas.image, 0.02 * canvas.width)
    detail = canvas.image - under
    bare = np.median(canvas.image[edge], 0) * (1 - rng.uniform(0.0, 1) * np.array([0.08, 0.26, 0.22]))
    shading = (under[..., :1] / max(float(np.median(under[canvas.tongue][:, 0])), 1)).clip(0.3, 1.1)
    rim = np.exp(-(((distance - 1) * radius - 0.008) ** 2) / rng.uniform(0.008, 0.018) ** 2) * canvas.tongue
    whiteness = (rim * rng.uniform(0, 0.8) * (1 + 0.4 * canvas.noise(0.08))).clip(0, 1)
    canvas.paint(under[..., :1] * np.array([1.06, 0.98, 0.93]), whiteness)
    opacity = blur(island, rng.uniform(0.002, 0.01) * canvas.width) * rng.uniform(0.65, 0.95)
    mottling = 1 + rng.uniform(0.005, 0.03) * (canvas.noise(0.015) + canvas.noise(0.07))[..., None]
    canvas.paint(bare * shading * mottling + detail * rng.uniform(0, 0.5), opacity)
    canvas.signs.append(Sign("peeled", island))
    return np.asarray(island)


def draw_dots(canvas: Canvas, kind: str, count: int) -> None:
    """Bright red spots, or dark purple petechiae, on the front half."""
    factors, radii = {
        "spot": ((1.0, 0.62, 0.66), (0.008, 0.012)),
        "petechia": ((0.55, 0.48, 0.62), (0.011, 0.022)),
    }[kind]
    taken = canvas.layers()["spot"] | canvas.layers()["petechia"] | canvas.layers()["fissure"]
    free = (depth_inside(canvas.tongue & ~taken) > 0.07 * canvas.width) & (canvas.along > 0.5)
    strength = np.zeros_like(canvas.x)
    for _ in range(count):
        if not free.any():
            break
        y, x = np.divmod(canvas.rng.choice(np.flatnonzero(free)), free.shape[1])
        distance = np.hypot(canvas.x - float(x), canvas.y - float(y)) / canvas.width
        radius = canvas.rng.uniform(*radii)
        free &= distance > 0.03 + 2 * radius
        strength += ramp(distance, 1.3 * radius, 0.7 * radius)
        canvas.signs.append(Sign(kind, distance < radius))
    canvas.tint(factors, strength)


def draw_veins(canvas: Canvas, width: float) -> None:
    """The two veins of the underside, running from the root toward the tip."""
    for side in (-1, 1):
        from_vein = abs(canvas.across - side * (0.42 - 0.2 * canvas.along**2)) / 2
        strength = ramp(from_vein, width / 2 + 0.006, width / 2 - 0.006) * (abs(canvas.along - 0.45) < 0.28)
        canvas.tint((0.55, 0.66, 0.9), blur(strength, 1))
        canvas.signs.append(Sign("vein", strength > 0.5, 0.56 * canvas.length))
