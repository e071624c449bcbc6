"""One reading from several frames of one tongue."""

import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import length_hint
from typing import TypeAlias, TypedDict, cast

import numpy as np
from PIL import Image

from tonguescope.errors import PhotoError, TonguescopeError
from tonguescope.imaging import Photo, PhotoSource
from tonguescope.imaging.arrays import Affine
from tonguescope.imaging.geometry import scale, shift, transform, turn
from tonguescope.imaging.video import read_video
from tonguescope.language import Text
from tonguescope.result import Analysis, Burst, Finding, Mark, Point, Tongue, box_of, polygon_of
from tonguescope.signs import mark_kind, sign_of
from tonguescope.signs.amending import agreeing, with_findings
from tonguescope.signs.reading import from_probabilities

Frame: TypeAlias = PhotoSource | Photo
Frames: TypeAlias = Iterable[Frame] | Frame

MOST_FRAMES = 64
# A value stays a candidate if this share of the frames cannot rule it out.
CANDIDATE_SHARE = 1 / 3


class FrameOptions(TypedDict, total=False):
    """The options of `analyze` that can hold for every frame."""

    whole_face: bool
    underside: bool
    white: Point | None
    gray_world: bool
    baseline: Analysis | str | os.PathLike[str] | None
    research: bool
    heat_maps: bool


def analyze_burst(analyze: Callable[..., Analysis], frames: Frames, options: FrameOptions) -> Analysis:
    """Analyse each frame and pool the results. A frame that cannot be read is an error, which gives its number."""
    if unknown := options.keys() - FrameOptions.__annotations__.keys():
        raise TypeError(f"analyze_frames() takes no option {min(unknown)!r}")
    results = []
    for index, frame in enumerate(each_frame(frames)):
        try:
            results.append(analyze(frame, **options))
        except PhotoError as error:
            text = Text("Frame {index}: {why}", "第 {index} 帧：{why}").format(index=index, why=error.text)
            raise PhotoError(text, error.code) from error
    return pool(results)


def each_frame(frames: Frames) -> Iterator[Frame]:
    """Go through a burst's frames, one in hand at a time. A video stands for the frames sampled from it."""
    is_one = isinstance(frames, str | os.PathLike | bytes | bytearray | memoryview | Image.Image | Photo) or (
        isinstance(frames, np.ndarray) and frames.ndim < 4
    )
    sources = cast(Iterable[Frame], [frames] if is_one else frames)
    check_count(length_hint(sources))
    count = 0
    for source in sources:
        read: Iterable[Frame] | None = read_video(source)
        for frame in read or [source]:
            check_count(count := count + 1)
            yield frame
    if not count:
        raise TonguescopeError(Text("Give at least one frame.", "请至少提供一帧。"), "no_frames")


def check_count(count: int) -> None:
    if count > MOST_FRAMES:
        text = Text("Give at most {most} frames.", "最多只能提供 {most} 帧。").format(most=MOST_FRAMES)
        raise TonguescopeError(text, "too_many_frames")


def list_frames(frames: Frames) -> list[Frame]:
    """List a burst's frames, as `Analysis.burst` numbers them."""
    return list(each_frame(frames))


def pool(results: Sequence[Analysis]) -> Analysis:
    """Pool the best frames' results, and show the outcome on the frame that is most like it."""
    used = best_frames(results)
    kept = [results[index] for index in used]
    names = dict.fromkeys(name for result in kept for name in result.findings)
    findings = agreeing(
        {name: pool_finding(name, [r.findings[name] for r in kept if name in r.findings]) for name in names}
    )
    order = sorted(used, key=lambda index: likeness(results[index], findings), reverse=True)
    shown = results[order[0]]
    findings = {name: findings[name] for name in shown.findings}
    marks, counts = marks_for(findings, [results[index] for index in order])
    pooled = replace(
        shown,
        marks=marks,
        measurements={name: middle(kept, name) for name in shown.measurements} | counts,
        heat_maps={name: heat for name, heat in shown.heat_maps.items() if agrees(shown, name, findings[name])},
        burst=Burst(len(results), tuple(used), order[0]),
    )
    return with_findings(pooled, findings)


def best_frames(results: Sequence[Analysis]) -> list[int]:
    """The usable frames; with none, the largest group of those that share their problems and say the most.

    Frames whose colour was corrected in different ways are never mixed. Calibrated ones come first.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    for index, result in enumerate(results):
        groups[result.quality, result.color.method].append(index)

    def merit(group: list[int]) -> tuple[int, ...]:
        first = results[group[0]]
        return first.quality.ok, 0 if first.quality.ok else len(first.findings), first.color.is_calibrated, len(group)

    return max(groups.values(), key=merit)


def pool_finding(name: str, findings: Sequence[Finding]) -> Finding:
    """Average the probabilities. Where there are none the frames vote, and their candidates break a tie."""
    open_in = Counter(value for finding in findings for value in finding.candidates)
    support = {value: 0.0 for value, _ in open_in.most_common()}
    for finding in findings:
        for value, probability in (finding.probabilities or {finding.value: 1.0}).items():
            support[value] = support.get(value, 0) + probability / len(findings)
    plausible = {value for value, count in open_in.items() if count >= CANDIDATE_SHARE * len(findings)}
    pooled = from_probabilities(support, plausible, "agreement", sign_of(name).scales)
    # People may have graded only some of a finding's values, so the evidence goes with the value.
    evidence = next((finding.evidence for finding in findings if finding.value == pooled.value), pooled.evidence)
    probabilities = findings[0].probabilities and dict.fromkeys(findings[0].probabilities, 0.0) | (
        pooled.probabilities or {}
    )
    return replace(pooled, evidence=evidence, probabilities=probabilities)


def agrees(result: Analysis, name: str, pooled: Finding) -> bool:
    return name in result.findings and result.findings[name].value == pooled.value


def likeness(result: Analysis, findings: dict[str, Finding]) -> tuple[int, int, float]:
    """Rank a frame by the findings that it has, then by those that it gets right, then by their probabilities."""
    distance = sum(
        abs(probability - (findings[name].probabilities or {}).get(value, 0))
        for name, finding in result.findings.items()
        for value, probability in (finding.probabilities or {}).items()
    )
    return len(result.findings), sum(agrees(result, *item) for item in findings.items()), -distance


def middle(results: Sequence[Analysis], name: str) -> float:
    """A measurement's median. A count or a score stays a whole number."""
    numbers = [result.measurements[name] for result in results if name in result.measurements]
    whole = all(float(number).is_integer() for number in numbers)
    return statistics.median_low(numbers) if whole else round(statistics.median(numbers), 4)


def marks_for(findings: dict[str, Finding], ranked: Sequence[Analysis]) -> tuple[tuple[Mark, ...], dict[str, float]]:
    """The marks for the first frame, and what was measured on them.

    A sign that the first frame graded otherwise takes its marks from the best frame that agrees with the pool.
    """
    shown = ranked[0]
    marks: list[Mark] = []
    measurements: dict[str, float] = {}
    for name in dict.fromkeys(mark.kind for result in ranked for mark in result.marks):
        kind = mark_kind(name)
        pooled = findings.get(kind.finding)
        source = next((result for result in ranked if pooled and agrees(result, kind.finding, pooled)), shown)
        found = [mark for mark in source.marks if mark.kind == name]
        if source is not shown and source.tongue and shown.tongue:
            matrix = alignment(source.tongue, shown.tongue)
            found = [moved(mark, matrix) for mark in found]
        marks += found
        measurements |= {key: source.measurements[key] for key in kind.measurements if key in source.measurements}
    return tuple(marks), measurements


def alignment(source: Tongue, target: Tongue) -> Affine:
    """The affine map between two views of a tongue, which matches the boxes around them when each hangs straight."""

    def upright_box(tongue: Tongue) -> Affine:
        rotation = turn(np.radians(tongue.lean))
        left, top, right, bottom = box_of(transform(np.linalg.inv(rotation), np.array(tongue.outline)))
        return np.asarray(rotation @ shift(left, top) @ scale(right - left, bottom - top))

    return np.asarray(upright_box(target) @ np.linalg.inv(upright_box(source)))


def moved(mark: Mark, matrix: Affine) -> Mark:
    shape = transform(matrix, np.array(mark.shape))
    return replace(mark, shape=polygon_of(shape), box=box_of(shape))
