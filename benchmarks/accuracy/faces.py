"""Eyes, smile and "no face"; evenness across people; and complexion against a baseline."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from benchmarks.accuracy.study import Study, value_of
from benchmarks.figures import rate, table
from recipes.data import Example
from recipes.selfies import darken_skin, selfie, with_glasses
from recipes.subjects import blend_tongue, face_subject, tongue_subject
from tonguescope import Analysis
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.color_spaces import lab_to_srgb, to_lab
from tonguescope.imaging.geometry import blur
from tonguescope.segmentation.face.mesh import eye_openness

CLEARLY_OPEN = 0.2  # the gap between the lids over the eye's width
GRAY_BELOW = 8  # levels between the channels, in a black-and-white photo
SELFIES = 40  # of each tone
TONES = {"as photographed": 0, "1 stop darker": 1, "2 stops darker": 2, "3 stops darker": 3}
SKIN_SHIFTS = {"yellow": (0, -1, 7), "red": (-1, 7, 0), "white": (6, -4, -3)}  # L*, a*, b*


def openness(example: Example) -> float:
    return eye_openness(example.landmarks() * example.pixels().shape[1::-1])


def shift_skin(example: Example, change: tuple[float, float, float]) -> Pixels:
    pixels = example.pixels()
    face = face_subject(pixels, example.landmarks(), max(pixels.shape))
    return lab_to_srgb(to_lab(face.pixels) + blur(face.areas["skin"], 1.5)[..., None] * change).round().astype(np.uint8)


def states(study: Study) -> str:
    faces = study.examples("faces")

    @cache
    def codes(example: Example) -> list[str]:
        return study.analyzer.check(example.path, whole_face=True).codes

    def agrees(example: Example, code: str, truth: bool) -> bool:
        return "no_face" not in codes(example) and (code in codes(example)) == truth

    unlabelled = [e for e in faces if e["source"] in ("portraits", "helen") and openness(e) > CLEARLY_OPEN]
    rows = [
        ("a face is found", rate("no_face" not in codes(e) for e in faces)),
        ("eyes are right", rate(agrees(e, "eyes_closed", e["eyes"] == "closed") for e in faces if e["eyes"])),
        ("open by their landmarks, called closed", rate("eyes_closed" in codes(e) for e in unlabelled)),
        ("smile is right", rate(agrees(e, "smiling", e["smile"] == "yes") for e in faces if e["smile"])),
        ("`no_face` on `nonface`", rate("no_face" in codes(e) for e in study.examples("nonface"))),
        (
            "the same, without `whole_face`",
            rate("no_face" in study.result(e).quality.codes for e in study.examples("nonface")),
        ),
    ]
    return table(("", "share"), rows)


def evenness(study: Study) -> str:
    in_color = [e for e in study.examples("faces") if np.ptp(e.pixels(), axis=2).mean() > GRAY_BELOW]
    faces = [e for e in in_color if np.isfinite(e.landmarks()).all()]

    def lightness(example: Example) -> float:
        face = face_subject(example.pixels(), example.landmarks(), 96)
        return float(np.median(to_lab(face.pixels)[face.areas["skin"]][:, 0]))

    by_tone = sorted(faces, key=lightness)
    by_eyes = sorted((e for e in faces if e["eyes"] != "closed"), key=openness)
    fifth, narrow = len(by_tone) // 5, len(by_eyes) // 5
    groups = {
        "darkest fifth": by_tone[:fifth],
        "middle": by_tone[fifth:-fifth],
        "lightest fifth": by_tone[-fifth:],
        "narrowest fifth of open eyes": by_eyes[:narrow],
        "other open eyes": by_eyes[narrow:],
    }

    def refused(example: Example, result: Analysis) -> bool:
        """For anything but the tongue, a smile or eyes that are truly closed."""
        wrongly_closed = result.face is None or (example["eyes"] != "closed" and not result.face.eyes_open)
        return wrongly_closed or bool(set(result.quality.codes) - {"tongue_not_out"})

    measures: dict[str, Callable[[Example, Analysis], bool]] = {
        "refused": refused,
        "no lip colour given": lambda _, result: value_of(result, "lip_color") == "withheld",
        "lips not light red": lambda _, result: value_of(result, "lip_color") not in ("light_red", "withheld"),
        "dull": lambda _, result: value_of(result, "face_gloss") == "dull",
    }
    return table(
        ("", *measures),
        [
            (label, *(rate(measure(e, study.result(e)) for e in group) for measure in measures.values()))
            for label, group in groups.items()
        ],
    )


def complexions(study: Study) -> str:
    london = [e for e in study.examples("faces") if e["source"] == "london"]
    pairs = [(e, other) for e in london for other in london if other["group"] == e["group"] and other is not e]

    def against(photo: Pixels, baseline: Example) -> str:
        return value_of(study.analyzer.analyze(photo, baseline=study.result(baseline)), "complexion")

    rows = [
        (
            "unchanged is called `normal`",
            rate(against(e.pixels(), e) == "normal" for e in london),
            rate(against(e.pixels(), other) == "normal" for e, other in pairs),
        ),
        *(
            (
                f"skin shifted by {change} is called `{name}`",
                rate(against(shift_skin(e, change), e) == name for e in london),
                rate(against(shift_skin(e, change), other) == name for e, other in pairs),
            )
            for name, change in SKIN_SHIFTS.items()
        ),
    ]
    return table(("`london`, no chart", "baseline: the same photo", "baseline: the person's other photo"), rows)


def selfies_of(study: Study, stops: float, count: int) -> Iterator[tuple[Pixels, bool]]:
    """Selfies with glasses and open eyes, and whether each has its tongue out, as every other one does."""
    people = [e for e in study.examples("faces") if e["source"] in ("london", "helen")]
    people = [e for e in people if np.isfinite(e.landmarks()).all() and openness(e) > CLEARLY_OPEN]
    rooms, donors = study.examples("nonface"), study.tongues("closeup")
    for number, example in enumerate(people[:: max(1, len(people) // count)][:count]):
        rng, donor = np.random.default_rng(example.row), donors[number % len(donors)]
        face = darken_skin(face_subject(example.pixels(), example.landmarks(), 400), stops)
        if number % 2:
            face = blend_tongue(face, tongue_subject(donor.pixels(), donor.mask(), 200), rng)
        yield selfie(with_glasses(face, rng), rooms[number % len(rooms)].pixels(), rng), bool(number % 2)


def selfies(study: Study) -> str:
    rows = []
    for label, stops in TONES.items():
        found = [
            (*study.analyzer.check_with_scene(read_photo(pixels), whole_face=True), is_out)
            for pixels, is_out in selfies_of(study, stops, SELFIES)
        ]
        rows.append(
            (
                label,
                rate("no_face" not in quality.codes for quality, _, _ in found),
                rate((scene.tongue is not None) == is_out for _, scene, is_out in found),
                rate("eyes_closed" in quality.codes for quality, _, _ in found),
            )
        )
    return table(("skin", "a face is found", "tongue or no tongue is right", "open eyes called closed"), rows)


def faces(study: Study) -> str:
    return "\n".join([states(study), evenness(study), complexions(study)])
