"""Agreement with the model panel, away from the rated device; and black coating against shadow."""

from collections import Counter

import cv2
import numpy as np
from sklearn.metrics import cohen_kappa_score

from benchmarks.accuracy.study import CLINIC_SETS, TONGUE_SETS, Study, value_of
from benchmarks.figures import NO_DATA, rate, table
from recipes.data import Example
from recipes.grades.labels import RATED_SET, panel_looks
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, encode
from tonguescope.imaging.geometry import blur

# Each finding's column. The mean is over the first nine.
COLUMNS = {
    **{name: name for name in ("body_color", "coating_color", "coating_thickness")},
    "greasiness": "greasy",
    "peeling": "peeled",
    **{name: name for name in ("fissures", "spots", "shape", "red_tip", "moisture", "petechiae", "tooth_marks")},
}
IN_MEAN = 9
YES_OR_NO = ("greasiness", "peeling", "spots", "red_tip", "petechiae")
MERGED = {"light_purple": "purple", "dark_purple": "purple", "gray_white": "white", "black_yellow": "gray_black"}
RESAMPLES = 200
SHADED_PER_SET = 40


def in_panel_words(name: str, value: str) -> str:
    return ("no" if value == "none" else "yes") if name in YES_OR_NO else MERGED.get(value, value)


def majority(example: Example, column: str) -> str:
    """What more than half of the looks said, or nothing."""
    looks = [look[column] for look in panel_looks(example)]
    value, count = Counter(looks).most_common(1)[0] if looks else ("", 0)
    return value if 2 * count > len(looks) else ""


def kappa(pairs: list[tuple[str, str]]) -> float:
    return float(cohen_kappa_score(*zip(*pairs, strict=True))) if len({v for p in pairs for v in p}) > 1 else np.nan


def panel(study: Study) -> str:
    examples = [e for e in study.examples(*TONGUE_SETS, "tight") if e.source != RATED_SET and panel_looks(e)]
    graded = {
        name: [(e, truth) for e in examples if (truth := majority(e, column))] for name, column in COLUMNS.items()
    }
    answers = {
        name: {
            e: (truth, in_panel_words(name, value_of(study.result(e), name)))
            for e, truth in pairs
            if name in study.result(e).findings
        }
        for name, pairs in graded.items()
    }
    if not examples:
        return NO_DATA + "\n"
    nine = list(COLUMNS)[:IN_MEAN]

    def mean_kappa(photos: list[Example]) -> float:
        return float(np.nanmean([kappa([answers[name][e] for e in photos if e in answers[name]]) for name in nine]))

    def held(name: str) -> str:
        return rate(
            truth in {in_panel_words(name, value) for value in study.result(e).findings[name].candidates}
            for e, (truth, _) in answers[name].items()
        )

    rows = [
        (
            f"`{name}`",
            f"{kappa(list(answers[name].values())):.2f}",
            f"{len(answers[name]) / max(len(pairs), 1):.3f}",
            held(name),
        )
        for name, pairs in graded.items()
    ]
    draws = np.random.default_rng(0).integers(len(examples), size=(RESAMPLES, len(examples)))
    low, high = np.quantile([mean_kappa([examples[index] for index in draw]) for draw in draws], [0.025, 0.975])
    answered = sum(len(answers[name]) for name in nine) / sum(len(graded[name]) for name in nine)
    rows.insert(
        IN_MEAN,
        ("**mean of these nine**", f"**{mean_kappa(examples):.3f}** ({low:.2f}–{high:.2f})", f"{answered:.3f}", ""),
    )
    return table((f"{len(examples)} photos", "κ", "answered", "candidates hold the panel's value"), rows)


def shaded(example: Example, rng: np.random.Generator) -> Pixels:
    """Under a shadow of a kind that training never draws: a wavy band, or the blotches that leaves cast."""
    pixels = example.pixels()
    left, top, width, length = cv2.boundingRect(example.mask().view(np.uint8))
    y, x = np.indices(pixels.shape[:2], np.float32)
    across, down = (x - left) / width - 0.5, (y - top) / length - 0.5
    if rng.random() < 0.6:
        first, second = (across, down) if rng.random() < 0.6 else (down, across)
        hidden = abs(first + 0.05 * np.sin(rng.uniform(5, 12) * second) - rng.uniform(-0.1, 0.1)) < rng.uniform(
            0.1, 0.2
        )
    else:
        spots = [
            np.hypot(across - at[0], down - at[1]) < rng.uniform(0.12, 0.22) for at in rng.uniform(-0.2, 0.2, (3, 2))
        ]
        hidden = np.any(spots, 0)
    stops = rng.uniform(0.8, 2.0) * blur(hidden, rng.uniform(0.02, 0.08) * width)
    return encode(cv2.LUT(pixels, LINEAR_LEVELS) * np.exp2(-stops)[..., None])


def black_coating(study: Study) -> str:
    def is_black(value: str) -> bool:
        return in_panel_words("coating_color", value) == "gray_black"

    def found(examples: list[Example]) -> str:
        blacks = [e for e in examples if is_black(majority(e, "coating_color"))]
        return rate(is_black(value_of(study.result(e), "coating_color")) for e in blacks)

    clinic = [example for source in CLINIC_SETS for example in study.tongues(source)[:SHADED_PER_SET]]
    under_shadow = [
        value_of(study.analyzer.analyze(shaded(e, np.random.default_rng(e.row))), "coating_color") for e in clinic
    ]
    held_out = [
        e for source in ("wild", "cutouts", *CLINIC_SETS) for e in study.training(source) if e.part == "validation"
    ]
    rows = [
        (f"the panel's black coatings that are found, in `{study.part}`", found(study.examples(*TONGUE_SETS))),
        ("the same, in the held-out part of `train`, cut-outs included", found(held_out)),
        (
            "clinic photos called black",
            rate(is_black(value_of(study.result(e), "coating_color")) for e in study.tongues(*CLINIC_SETS)),
        ),
        ("clinic photos called black under a drawn shadow", rate(map(is_black, under_shadow))),
        ("their coating colour withheld under that shadow", rate(value == "withheld" for value in under_shadow)),
    ]
    return table(("", "share"), rows)
