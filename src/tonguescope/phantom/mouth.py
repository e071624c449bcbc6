"""The phantom's skin, lips, teeth and bare tongue."""

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.color_spaces import lab_to_srgb
from tonguescope.imaging.geometry import blur, fill, ramp, smooth_loop
from tonguescope.phantom.canvas import Canvas

Lab = tuple[float, float, float]


def tongue_shape(side: int, width: float, length: float, deviation: float, rng: np.random.Generator) -> Mask:
    """A tongue hanging in the middle of a square picture. `deviation` moves the tip right, in lengths."""
    along = np.sin(np.linspace(0, np.pi / 2, 120))
    widest, fullness = rng.uniform(0.3, 0.45), rng.uniform(2.0, 2.6)
    taper = (1 - ramp(along, widest, 1) ** fullness) ** (1 / 2.1)
    half = width / 2 * taper * (1 - rng.uniform(0.05, 0.14) * ramp(along, widest, 0) ** 2)
    root = np.linspace(-1, 1, 60)
    x = np.concatenate([half, -half[::-1], root * half[0]])
    y = np.concatenate([along, along[::-1], -0.035 * (1 - root**2)])
    outline = np.stack([x + deviation * length * y.clip(0), (y - 0.47) * length], 1)
    return fill(smooth_loop(outline, 2.5) + side / 2, (side, side))


def draw_mouth(tongue: Mask, body: Lab, skin: Lab, rng: np.random.Generator) -> Canvas:
    canvas = Canvas(np.full((*tongue.shape, 3), lab_to_srgb(skin), np.float32), tongue, rng)
    root_x = float(canvas.x[tongue & (canvas.along < 0.15)].mean())
    x, y = (canvas.x - root_x) / canvas.width, (canvas.y - canvas.top) / canvas.width

    def oval(centre: float, half_width: float, half_height: float) -> Floats:
        return np.asarray((abs(x / half_width) ** 2.2 + abs((y - centre) / half_height) ** 2.2) ** (1 / 2.2))

    canvas.tint((0.72, 0.68, 0.66), ramp(np.hypot(x, (y - 0.3) * 0.7), 0.5, 1.7) + 0.03 * canvas.noise(0.01))
    gape = rng.uniform(0.24, 0.32)
    bow = 0.07 * np.exp(-((x / 0.07) ** 2)) * (y < 0)
    lips = lab_to_srgb(np.array(skin) * (0.76, 1, 0.6) + (0, rng.uniform(13, 22), 0))
    canvas.paint(lips, ramp(oval(0.16, 0.7, gape + 0.15) + bow, 1.03, 0.96))
    opening = oval(0.14, 0.57, gape)
    canvas.tint((1.13, 1.14, 1.14), np.exp(-(((opening - 1.2) / 0.1) ** 2)) * ramp(abs(x), 0.55, 0.1))
    canvas.paint((42, 16, 19), ramp(opening, 1.03, 0.97))
    gaps = abs(np.sin(x * np.pi / 0.125)) ** 0.25
    teeth = ramp(y + 0.25 * x**2 - 0.02 * gaps, 0.208 - gape, 0.2 - gape)
    canvas.paint((226, 218, 200), teeth * ramp(opening, 1.0, 0.96) * (0.45 + 0.55 * gaps))
    shadow = np.roll(blur(tongue, 0.025 * canvas.width), int(0.025 * canvas.width), 0)
    canvas.tint((0.55, 0.5, 0.5), shadow)
    canvas.paint(lab_to_srgb(body), blur(tongue, 0.6 + 0.001 * canvas.width))
    return canvas


def light_tongue(canvas: Canvas, groove: float, wetness: float) -> None:
    """Papillae, the midline groove, the mouth's shadow, the rounded edge and wet highlights."""
    tongue = canvas.tongue
    canvas.tint((0.975, 0.95, 0.955), tongue * (0.8 * canvas.noise(0.007) + 0.25 * canvas.noise(0.05)))
    midline = (canvas.x * tongue).sum(1) / np.maximum(tongue.sum(1), 1)
    from_midline = (canvas.x - midline[:, None].astype(np.float32)) / canvas.width
    canvas.tint(
        (0.92, 0.89, 0.9),
        groove * np.exp(-((from_midline / 0.025) ** 2)) * ramp(canvas.along, 0.85, 0.55) * tongue,
    )
    canvas.tint((0.6, 0.57, 0.57), tongue * ramp(canvas.along, 0.11, -0.02) ** 2)
    canvas.tint((0.86, 0.82, 0.83), tongue * ramp(canvas.depth, 0.035, 0) ** 2)
    if wetness:
        facing = np.exp(-(((abs(canvas.across) - 0.4) / 0.3) ** 2) - ((canvas.along - 0.62) / 0.25) ** 2)
        sparkle = canvas.noise(0.012) + 3 * facing * wetness**0.5
        canvas.paint((255, 252, 252), 0.9 * ramp(sparkle, 2.9, 3.4) * ramp(facing, 0.1, 0.3) * tongue)
