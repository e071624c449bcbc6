"""Colour statistics and texture, for the tongue, its body and its coating."""

from functools import cache

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS
from tonguescope.language import Text
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SPOILED_SURFACE, SPOILED_TONGUE_COLOR, Measure, Sign

PARTS = ("tongue", "body", "coating")
COLOR_SPACES = {
    "rgb": ("r", "g", "b"),
    "hsv": ("h", "s", "v"),
    "yiq": ("y", "i", "q"),
    "ycbcr": ("y", "cb", "cr"),
    "xyz": ("x", "y", "z"),
    "lab": ("l", "a", "b"),
    "luv": ("l", "u", "v"),
    "cmyk": ("c", "m", "y", "k"),
}
STATISTICS = {"mean": "mean", "median": "median", "std": "standard deviation", "range": "range"}
GLCM_LEVELS = 32
GLCM_STATISTICS = ("contrast", "homogeneity", "energy", "entropy", "correlation")
GABOR_WAVELENGTHS = (3, 6, 12)  # grid cells; the tongue is 134 long
GABOR_ANGLES = (0, 45, 90, 135)
RGB_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.5959, -0.2746, -0.3213], [0.2115, -0.5227, 0.3112]], np.float32)
NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))


def color_channels(pixels: Pixels) -> Floats:
    """A row for each channel of COLOR_SPACES, in order, from a list of sRGB pixels."""
    rgb = pixels[None].astype(np.float32) / 255
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    # Red lies at 0°, so hue runs from −180 to 180 to keep a tongue's hues together.
    hsv[..., 0] = (hsv[..., 0] + 180) % 360 - 180
    lightest = rgb.max(2, keepdims=True)
    spaces = {
        "rgb": rgb,
        "hsv": hsv,
        "yiq": rgb @ RGB_TO_YIQ.T,
        "ycbcr": cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)[..., [0, 2, 1]],
        "xyz": cv2.cvtColor(LINEAR_LEVELS[pixels[None]], cv2.COLOR_RGB2XYZ),
        "lab": cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab),
        "luv": cv2.cvtColor(rgb, cv2.COLOR_RGB2Luv),
        "cmyk": np.dstack([(lightest - rgb) / np.maximum(lightest, 1e-6), 1 - lightest]),
    }
    return np.ascontiguousarray(np.hstack([spaces[space][0] for space in COLOR_SPACES]).T)


def color_statistics(pixels: Pixels) -> dict[str, float]:
    values = np.sort(color_channels(pixels))
    count = values.shape[1]
    median = (values[:, count // 2] + values[:, (count - 1) // 2]) / 2
    statistics = {
        "mean": values.mean(1),
        "median": median,
        "std": values.std(1),
        "range": values[:, -1] - values[:, 0],
    }
    names = [f"{space}_{channel}" for space, channels in COLOR_SPACES.items() for channel in channels]
    return {
        f"{name}_{statistic}": float(column[index])
        for index, name in enumerate(names)
        for statistic, column in statistics.items()
    }


def glcm_statistics(lightness: Floats, area: Mask) -> dict[str, float]:
    """Over pairs of touching pixels that both lie in the area, in all directions."""
    levels = np.pad(
        np.where(area, (lightness / 100 * GLCM_LEVELS).astype(int).clip(0, GLCM_LEVELS - 1), -1),
        1,
        constant_values=-1,
    )
    y, x = np.nonzero(levels >= 0)
    first, second = (
        np.tile(levels[y, x], len(NEIGHBOURS)),
        np.concatenate([levels[y + down, x + right] for down, right in NEIGHBOURS]),
    )
    counts = np.bincount((first * GLCM_LEVELS + second)[second >= 0], minlength=GLCM_LEVELS**2).reshape(GLCM_LEVELS, -1)
    joint = (counts + counts.T) / max(2 * counts.sum(), 1)
    row, column = np.indices(joint.shape) - (joint.sum(1) @ np.arange(GLCM_LEVELS))
    variance = (joint * row**2).sum()
    return {
        "glcm_contrast": (joint * (row - column) ** 2).sum(),
        "glcm_homogeneity": (joint / (1 + (row - column) ** 2)).sum(),
        "glcm_energy": np.sqrt((joint**2).sum()),
        "glcm_entropy": -(joint[joint > 0] * np.log2(joint[joint > 0])).sum(),
        "glcm_correlation": (joint * row * column).sum() / variance if variance > 1e-9 else 1.0,
    }


@cache
def gabor_pair(wavelength: int, angle: int) -> list[Floats]:
    side = 3 * wavelength | 1
    kernels = [
        cv2.getGaborKernel((side, side), 0.56 * wavelength, np.radians(angle), wavelength, 1, phase)
        for phase in (0, np.pi / 2)
    ]
    return [(kernel - kernel.mean()) / abs(kernel).sum() for kernel in kernels]


def areas_of(surface: Surface) -> dict[str, Mask]:
    areas = zip(PARTS, (surface.clear, surface.body, surface.coating & surface.coated), strict=True)
    return {part: area for part, area in areas if area.any()}


def read_color_statistics(surface: Surface) -> Reading:
    by_part = {part: color_statistics(surface.pixels[area]) for part, area in areas_of(surface).items()}
    return Reading(measurements={f"{part}_{name}": x for part, values in by_part.items() for name, x in values.items()})


def read_texture(surface: Surface) -> Reading:
    lightness = surface.lab[..., 0].copy()
    # Levelling the surroundings keeps the tongue's own edge from counting as texture.
    levelled = np.where(surface.view.mask, lightness, lightness[surface.clear].mean())
    gabor = {
        f"gabor_{wavelength}_{angle}": np.hypot(
            *(cv2.filter2D(levelled, -1, kernel) for kernel in gabor_pair(wavelength, angle))
        )
        for wavelength in GABOR_WAVELENGTHS
        for angle in GABOR_ANGLES
    }
    measurements: dict[str, float] = {}
    for part, area in areas_of(surface).items():
        values = glcm_statistics(lightness, area) | {name: response[area].mean() for name, response in gabor.items()}
        measurements |= {f"{part}_{name}": value for name, value in values.items()}
    return Reading(measurements=measurements)


def research_measurements(surface: Surface) -> dict[str, float]:
    return {name: round(float(x), 4) for sign in RESEARCH_SIGNS for name, x in sign.read(surface).measurements.items()}


UNITS = {
    "lab": "CIELAB",
    "luv": "CIELUV",
    "yiq": "Y 0 to 1; I and Q about ±0.6",
    "hsv": "H in degrees, −180 to 180; S and V 0 to 1",
}
COLOR_MEASURES = {
    f"{space}_{channel}_{key}": Measure(
        UNITS.get(space, "0 to 1"), f"The {name} of {channel.upper()} in {space.upper()}."
    )
    for space, channels in COLOR_SPACES.items()
    for channel in channels
    for key, name in STATISTICS.items()
}
TEXTURE_MEASURES = {
    f"glcm_{name}": Measure("none", f"Co-occurrence {name} of L* in {GLCM_LEVELS} levels, over touching cells.")
    for name in GLCM_STATISTICS
} | {
    f"gabor_{wavelength}_{angle}": Measure(
        "L*", f"Mean Gabor amplitude, for {wavelength}-cell waves {angle}° from across the tongue."
    )
    for wavelength in GABOR_WAVELENGTHS
    for angle in GABOR_ANGLES
}


def research_dictionary() -> dict[str, Measure]:
    """Define each research measurement, by the name that follows `tongue_`, `body_` or `coating_`."""
    return COLOR_MEASURES | TEXTURE_MEASURES


# These are read only on request, so they are not in the list of signs.
RESEARCH_SIGNS = tuple(
    Sign(
        key=key,
        name=name,
        part="tongue",
        order=0,
        undermined_by=undermined_by,
        read=read,
        measurements={f"{part}_{ending}": measure for part in PARTS for ending, measure in measures.items()},
    )
    for key, name, undermined_by, read, measures in (
        (
            "color_statistics",
            Text("Colour statistics", "颜色统计"),
            SPOILED_TONGUE_COLOR,
            read_color_statistics,
            COLOR_MEASURES,
        ),
        ("texture", Text("Texture", "纹理"), SPOILED_SURFACE, read_texture, TEXTURE_MEASURES),
    )
)
