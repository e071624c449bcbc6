"""Tongue and lip colour under other lamps and cameras, from measured spectra.

    python benchmarks/color_bench.py DATA/spectra/reflectance.csv

Each case renders a photo that holds a chart and a patch for each spectrum, and corrects it as `analyze`
would. The truth is each spectrum's colour under D65.
"""

import sys
import warnings
from collections import defaultdict
from itertools import product

import cv2
import numpy as np

from benchmarks.figures import table
from recipes.cameras import Camera
from tonguescope import Analyzer
from tonguescope.calibration.correction import choose_correction
from tonguescope.imaging import read_photo
from tonguescope.imaging.color_spaces import LINEAR_TO_RELATIVE_XYZ, delta_e, from_linear, linear_to_lab, to_linear
from tonguescope.models.scene import locate
from tonguescope.phantom.chart import draw_chart

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import colour

WAVELENGTHS = np.arange(380, 751, 5)
LAMPS = {
    "daylight": ["D65", "D50"],
    "tungsten": ["A"],
    "fluorescent": ["FL2", "FL7", "FL11"],
    "LED": ["LED-B1", "LED-B3", "LED-B5", "LED-V2"],
}
# The product's reference values come from another set of charts, BabelColor's, as they would in use.
CHART = "ColorChecker N Ohta"
FINISHES = [Camera((0, 0, 0), 1.0, 0.0, 1.0), Camera((0, 0, 0), 0.9, 0.3, 1.2)]
PATCH = 56


def sampled(spectrum):
    values = spectrum.values.reshape(len(spectrum.wavelengths), -1)
    return np.stack([np.interp(WAVELENGTHS, spectrum.wavelengths, column) for column in values.T], 1)


def bell_sensor(peaks, widths):
    infrared_cut = 1 / (1 + np.exp((WAVELENGTHS - 660) / 10))
    return (np.exp(-0.5 * ((WAVELENGTHS[:, None] - peaks) / widths) ** 2) + 0.03) * infrared_cut[:, None]


SENSORS = {
    "Nikon D5100": sampled(colour.MSDS_CAMERA_SENSITIVITIES["Nikon 5100 (NPL)"]),
    "Sigma SD Merrill": sampled(colour.MSDS_CAMERA_SENSITIVITIES["Sigma SDMerill (NPL)"]),
    "modelled, broad": bell_sensor((610, 535, 460), (36, 42, 32)),
    "modelled, narrow": bell_sensor((600, 530, 455), (26, 32, 26)),
}
OBSERVER = sampled(colour.MSDS_CMFS["CIE 1931 2 Degree Standard Observer"])


def response(reflectances, lamp, sensor):
    """Relative to a perfect white."""
    weights = sampled(colour.SDS_ILLUMINANTS[lamp]) * sensor
    return reflectances @ weights / weights.sum(0), weights.sum(0)


def true_linear(reflectances):
    return response(reflectances, "D65", OBSERVER)[0] @ np.linalg.inv(LINEAR_TO_RELATIVE_XYZ).T


def develop(reflectances, chart, lamp, sensor):
    """A camera with a daylight matrix, whose automatic white balance removes 70% of the lamp's cast."""
    daylight, daylight_white = response(chart, "D65", sensor)
    matrix = np.linalg.lstsq(daylight, true_linear(chart))[0]
    raw, white = response(reflectances, lamp, sensor)
    cast = (white / daylight_white) ** 0.3
    return from_linear(0.7 * (raw * cast / cast[1]) @ matrix)


def render(chart_colors, subject_colors, finish, rng):
    photo = np.full((480, 640, 3), 90, np.uint8)
    chart = draw_chart(chart_colors)
    photo[40 : 40 + chart.shape[0], 170 : 170 + chart.shape[1]] = chart
    for index, color in enumerate(subject_colors):
        photo[340 : 340 + PATCH, 60 + 76 * index : 60 + 76 * index + PATCH] = color.round()
    noisy = cv2.GaussianBlur(finish.shoot(photo), (0, 0), 0.8) + rng.normal(0, 1.5, photo.shape)
    return noisy.round().clip(0, 255).astype(np.uint8)


def read_patches(pixels, count):
    return np.array([pixels[350:386, 70 + 76 * i : 106 + 76 * i].mean((0, 1)) for i in range(count)])


def run(reflectance_file):
    """The ΔE00 of every spectrum in every case, by kind of lamp and by method."""
    measured = np.loadtxt(reflectance_file, delimiter=",", skiprows=1)
    subjects = np.stack([np.interp(WAVELENGTHS, measured[:, 0], column) for column in measured[:, 1:].T])
    chart = np.stack([sampled(patch)[:, 0] for patch in colour.SDS_COLOURCHECKERS[CHART].values()])
    truth = linear_to_lab(true_linear(subjects))
    networks, rng = Analyzer().networks, np.random.default_rng(0)
    errors = defaultdict(lambda: defaultdict(list))
    for (kind, lamps), sensor, finish in product(LAMPS.items(), SENSORS.values(), FINISHES):
        for lamp in lamps:
            pixels = render(*(develop(part, chart, lamp, sensor) for part in (chart, subjects)), finish, rng)
            photo = read_photo(pixels)
            scene = locate(networks, photo)
            scene.presence["chart"] = 0
            gray_patch = (170 + 12 + 2 * 48 + 20, 40 + 12 + 3 * 48 + 20)
            corrections = {
                "none": choose_correction(photo, scene, None, None, False),
                "grey card": choose_correction(photo, scene, None, gray_patch, False),
                "chart": choose_correction(photo, locate(networks, photo), None, None, False),
            }
            for method, correction in corrections.items():
                seen = linear_to_lab(to_linear(read_patches(correction.apply(pixels), len(subjects))))
                for label in (kind, "all"):
                    errors[label][method] += delta_e(seen, truth).tolist()
    errors["all"] = errors.pop("all")
    return errors


if __name__ == "__main__":
    results = run(sys.argv[1])
    rows = [(kind, *(f"{np.mean(e):.1f}, {max(e):.1f}" for e in by.values())) for kind, by in results.items()]
    print(table(("ΔE00: mean, worst", *results["all"]), rows))
