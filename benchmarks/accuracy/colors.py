"""What each colour correction buys, on real photos."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from benchmarks.accuracy.grades import RATED, Results, held, right, sizes
from benchmarks.accuracy.study import TONGUE_SETS, Study, relit, value_of
from benchmarks.figures import mean, mean_of_means, rate, table
from recipes.cameras import REPORTED_CAMERAS
from recipes.data import Example
from recipes.grades.observing import surfaces_of, to_true_color
from tonguescope import Analysis, Analyzer
from tonguescope.calibrate import HARMLESS, profile_from_photos
from tonguescope.calibration.profile import FEWEST_PHOTOS
from tonguescope.calibration.reference import CHART_LAB
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import lab_to_srgb, relight
from tonguescope.imaging.geometry import blur, scale, shift, turn, warp
from tonguescope.phantom.chart import draw_chart

COLOR_GRADES = RATED[:2]
DARK_SKIN = (0.3, 0.25, 0.21)  # gains in linear light


def with_chart(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """A true chart held at any angle beside the photo."""
    height, width = pixels.shape[:2]
    scene = cv2.copyMakeBorder(pixels, 0, 0, 0, int(0.8 * height), cv2.BORDER_CONSTANT, value=(150, 150, 150))
    chart = draw_chart(lab_to_srgb(CHART_LAB))
    zoom = rng.uniform(0.45, 0.62) * height / chart.shape[1]
    matrix = (
        shift(width + 0.4 * height, height / 2)
        @ turn(rng.uniform(0, 2 * np.pi))
        @ scale(zoom, zoom * rng.uniform(0.8, 1))
        @ shift(-chart.shape[1] / 2, -chart.shape[0] / 2)
    )
    size = scene.shape[1], height
    return np.where(warp(np.full_like(chart, 255), matrix, size) > 250, warp(chart, matrix, size), scene)


def pasted_charts(study: Study) -> str:
    examples = [example for source in TONGUE_SETS for example in study.tongues(source)[:15]]
    shifts: dict[str, list[Floats]] = {"no reference": [], "grey world": [], "white card": [], "chart": []}
    for example in examples:
        pixels, rng = example.pixels(), np.random.default_rng(example.row)
        carded = cv2.copyMakeBorder(pixels, 0, 0, 0, 60, cv2.BORDER_CONSTANT, value=(190, 190, 190))
        results = (
            study.analyzer.analyze(relit(pixels, rng)),
            study.analyzer.analyze(relit(pixels, rng), gray_world=True),
            study.analyzer.analyze(relit(carded, rng), white=(pixels.shape[1] + 30, pixels.shape[0] / 2)),
            study.analyzer.analyze(relit(with_chart(pixels, rng), rng)),
        )
        before = study.result(example).lab("body")
        for name, result in zip(shifts, results, strict=True):
            after = result.lab("body")
            if before is not None and after is not None:
                shifts[name].append(after - before)
    rows = []
    for name, moves in shifts.items():
        distances = np.linalg.norm(moves, axis=1)
        rows.append((name, mean(distances.tolist(), 1), f"{distances.max():.1f}", rate(distances <= 3)))
    return table(("relit, with", "body colour moves by, ΔE76", "worst", "within 3"), rows)


def grade_row(label: str, examples: list[Example], results: Results) -> tuple[str, ...]:
    results = cache(results)
    return (
        label,
        *(
            mean_of_means([measure(examples, name, results) for name in COLOR_GRADES], digits)
            for measure, digits in ((right, 3), (held, 3), (sizes, 2))
        ),
        f"{np.mean([COLOR_GRADES[0] not in results(example).findings for example in examples]):.2f}",
    )


def cameras(study: Study) -> str:
    rated = [e for e in study.tongues("tonguexpert") if any(e[name] for name in COLOR_GRADES)]
    others = [e for e in study.training("tonguexpert") if e.part == "fit"]
    rows = [grade_row("as taken", rated, study.result)]

    def through(analyzer: Analyzer, change: Callable[[Pixels], Pixels]) -> Results:
        return lambda example: analyzer.analyze(change(example.pixels()))

    for index, (name, camera) in enumerate(REPORTED_CAMERAS.items()):
        # A few spare photos, since one that fails the check is passed over.
        photos = [camera.shoot(e.pixels()) for e in others[index :: len(REPORTED_CAMERAS)][: FEWEST_PHOTOS + 5]]
        usable = [photo for photo in photos if set(study.analyzer.check(photo).codes) <= HARMLESS][:FEWEST_PHOTOS]
        profiled = study.analyzer.with_profile(profile_from_photos(usable, name, study.analyzer))
        rows.append(grade_row(f"{name}, no profile", rated, through(study.analyzer, camera.shoot)))
        rows.append(grade_row(f"{name}, estimated profile", rated, through(profiled, camera.shoot)))

    to_true = to_true_color(surfaces_of(study.analyzer.networks, others[:100]))

    def charted(example: Example) -> Analysis:
        rng = np.random.default_rng(example.row)
        return study.analyzer.analyze(relit(with_chart(to_true.apply(example.pixels()), rng), rng))

    rows.append(grade_row("brought to true colour, with a chart, relit", rated, charted))
    return table(
        (
            "`tonguexpert`'s two colour grades",
            "accuracy",
            "candidates hold the rater's value",
            "classes among them",
            "withheld",
        ),
        rows,
    )


def with_dark_skin(example: Example) -> Pixels:
    pixels, tongue = example.pixels(), blur(example.mask(), 1.5)
    return cv2.blendLinear(pixels, relight(pixels, DARK_SKIN), tongue, 1 - tongue)


def skin_tones(study: Study) -> str:
    examples = study.tongues("tonguexpert")[:200]
    pairs = [(study.result(example), study.analyzer.analyze(with_dark_skin(example))) for example in examples]
    same = [rate(value_of(before, name) == value_of(after, name) for before, after in pairs) for name in RATED]
    return table(("", *(f"`{name}`" for name in RATED)), [("same answer with lips and skin two stops darker", *same)])


def colors(study: Study) -> str:
    real = [
        (f"`{e.path.name}`", study.result(e).color.method, study.result(e).color.error)
        for e in study.examples("charts")
    ]
    return "\n".join(
        [
            table(("photo in `charts`", "method", "ΔE00 on patches left out"), real),
            pasted_charts(study),
            cameras(study),
            skin_tones(study),
        ]
    )
