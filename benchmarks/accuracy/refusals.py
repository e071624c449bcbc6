"""Photos that must be refused, and other forms of a good photo that must not change its findings."""

from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.accuracy.study import TONGUE_SETS, Study, value_of
from benchmarks.figures import rate, table
from recipes.data import Example
from recipes.lighting import shade
from recipes.subjects import Subject, bend, from_the_side, point_aside, shrink, tongue_subject, withdraw
from recipes.undersides import around_mouth, raise_tongue
from tonguescope.imaging.arrays import Pixels
from tonguescope.learning.augment import recompress

SIDE = 480  # pixels
PER_SET, HARMLESS_PER_SET = 15, 10
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
Edit = Callable[[Subject, np.random.Generator], Pixels]


def either_way(rng: np.random.Generator, low: float, high: float) -> float:
    return float(rng.choice([-1, 1]) * rng.uniform(low, high))


def screenshot(pixels: Pixels, color: tuple[int, int, int], margin: int = 0) -> Pixels:
    bars = len(pixels) // 2
    shot = cv2.copyMakeBorder(pixels, bars, bars, margin, margin, cv2.BORDER_CONSTANT, value=color)
    return cv2.putText(shot, "9:41", (20, 30), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (128, 128, 128), 2)


def cut_between_bars(subject: Subject, rng: np.random.Generator) -> Pixels:
    _, top, _, length = subject.box("tongue")
    cut = subject.pixels[: top + int(rng.uniform(0.5, 0.75) * length)]
    return recompress(screenshot(cut, WHITE if rng.random() < 0.5 else BLACK), 90)


def shaded(subject: Subject, rng: np.random.Generator, heading: float, softness: float) -> Pixels:
    left, top, width, length = subject.box("tongue")
    centre = np.array([left, top]) + rng.uniform(0.4, 0.6, 2) * (width, length)
    return shade(subject.pixels, centre, heading + rng.uniform(-0.4, 0.4), rng.uniform(2, 3), softness * width)


def side_by_side(subject: Subject, rng: np.random.Generator) -> Pixels:
    other = cv2.flip(subject.pixels, 1)
    gap = int(rng.choice([0, 12]))
    first = cv2.copyMakeBorder(subject.pixels, 0, 0, 0, gap, cv2.BORDER_CONSTANT, value=WHITE)
    return np.hstack([first, other]) if rng.random() < 0.7 else np.vstack([subject.pixels, other])


def out_of_focus(subject: Subject, rng: np.random.Generator) -> Pixels:
    sigma = rng.uniform(0.02, 0.06) * max(subject.box("tongue")[2:])
    return recompress(cv2.GaussianBlur(subject.pixels, (0, 0), sigma), int(rng.integers(75, 96)))


def cut_out(subject: Subject) -> Pixels:
    return np.dstack([subject.pixels, subject.areas["tongue"].view(np.uint8) * 255])


SPOILERS: dict[str, tuple[str, Edit]] = {
    "half out": ("tongue_not_out", lambda s, rng: withdraw(s, rng.uniform(0.35, 0.55), rng).pixels),
    "from the side": ("tongue_not_out", lambda s, rng: from_the_side(s, either_way(rng, 0.6, 1.2)).pixels),
    "pointing aside": ("tongue_not_out", lambda s, rng: point_aside(s, either_way(rng, 0.7, 1.4), rng).pixels),
    "bent aside": ("tongue_not_out", lambda s, rng: bend(s, either_way(rng, 0.5, 0.9)).pixels),
    "a shadow of 2 to 3 stops over the front": ("shadow", lambda s, rng: shaded(s, rng, np.pi / 2, 0.1)),
    "side light of 2 to 3 stops": ("shadow", lambda s, rng: shaded(s, rng, rng.choice([0, np.pi]), 0.35)),
    "cut, between black or white bars": ("tongue_cut_off", cut_between_bars),
    "a composed underside": ("wrong_side", lambda s, rng: raise_tongue(around_mouth(s), rng).pixels),
    "two photos side by side": ("several_tongues", side_by_side),
    "blurred by 2% to 6% of the tongue": ("blurred", out_of_focus),
}
HARMLESS: dict[str, Callable[[Subject], Pixels]] = {
    "in a white screenshot": lambda subject: screenshot(subject.pixels, WHITE, 30),
    "between black bars": lambda subject: screenshot(subject.pixels, BLACK),
    "cut out on white": lambda subject: np.where(subject.areas["tongue"][..., None], subject.pixels, np.uint8(255)),
    "cut out on transparency": cut_out,
}


def subject_of(example: Example) -> Subject:
    pixels = example.pixels()
    return tongue_subject(pixels, example.mask(), min(max(pixels.shape), SIDE))


def good_photos(study: Study, per_set: int) -> list[Subject]:
    subjects = [subject_of(example) for source in TONGUE_SETS for example in study.tongues(source)[:per_set]]
    return [subject for subject in subjects if study.analyzer.check(subject.pixels).ok]


def refusals(study: Study) -> str:
    subjects, check = good_photos(study, PER_SET), study.analyzer.check
    cases = {
        (label, code): [check(spoil(subject, np.random.default_rng(n))).codes for n, subject in enumerate(subjects)]
        for label, (code, spoil) in SPOILERS.items()
    }
    undersides = [shrink(example.pixels(), SIDE) for example in study.examples("underside")]
    cases["a real underside", "wrong_side"] = [check(pixels).codes for pixels in undersides]
    cases["the top, with `underside`", "wrong_side"] = [check(s.pixels, underside=True).codes for s in subjects]
    rows = [
        (label, f"`{code}`", rate(code in codes for codes in found), rate(found))
        for (label, code), found in cases.items()
    ]
    return table(("photo", "problem", "named", "refused for any reason"), rows)


def harmless_forms(study: Study) -> str:
    subjects = good_photos(study, HARMLESS_PER_SET)
    before, rows = [study.analyzer.analyze(subject.pixels) for subject in subjects], []
    for label, edit in HARMLESS.items():
        after = [study.analyzer.analyze(edit(subject)) for subject in subjects]
        values = [
            (name, finding.value, value_of(second, name))
            for first, second in zip(before, after, strict=True)
            for name, finding in first.findings.items()
        ]
        rows.append(
            (
                label,
                rate(now == was for _, was, now in values),
                rate(now == "withheld" for _, _, now in values),
                rate(now in (was, "withheld") for name, was, now in values if name == "body_color"),
            )
        )
    return table(("form", "findings kept", "withheld", "body colour kept or withheld"), rows)
