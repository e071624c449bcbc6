"""What a worker does with one photo. It reads files and writes none, so it can be anywhere."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Analyzer, Profile, TonguescopeError, render
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.files import sha256_of
from tonguescope.datasets.masks import read_mask
from tonguescope.datasets.terms import OUTLINE
from tonguescope.imaging import Photo, jpeg_of, png_of, read_photo
from tonguescope.imaging.fingerprint import fingerprint
from tonguescope.imaging.geometry import contours_of
from tonguescope.language import Language
from tonguescope.render.picture import thumbnail
from tonguescope.result import Polygon, polygon_of
from tonguescope.signs import MARKS, mark_kind
from tonguescope.signs.withholding import is_withheld
from tonguescope.study.columns import Row, cells_of
from tonguescope.study.corrections import changed_parts, with_drawn_marks
from tonguescope.study.inputs import Job


@dataclass(frozen=True)
class Settings:
    """Everything but the job that decides what a photo gives."""

    models: Path | None = None
    profile: Profile | None = None
    whole_face: bool = False
    research: bool = False
    masks: bool = False
    pictures: bool = False
    language: Language = "en"
    versions: tuple[tuple[str, str], ...] = ()  # of tonguescope and its models, where the run was started


@dataclass(frozen=True)
class Outcome:
    row: Row
    fingerprint: bytes = b""
    thumbnail: bytes = b""
    annotation: Annotation | None = None
    files: dict[str, bytes] = field(default_factory=dict)  # by path within the study


def failure(reason: str) -> Outcome:
    return Outcome({"status": "error", "reason": reason})


@lru_cache(maxsize=2)
def analyzer_for(models: Path | None, versions: tuple[tuple[str, str], ...]) -> Analyzer:
    """Each core has a process of its own, and that many would not fit on a GPU.

    The versions are part of the key, since a cluster's worker outlives a change of models.
    """
    analyzer = Analyzer(models, threads=1, gpu=False)
    if analyzer.versions != dict(versions):
        raise TonguescopeError("A worker has another version of tonguescope or of its models.")
    return analyzer


def analyze_job(job: Job, photo: Photo, analyzer: Analyzer, settings: Settings) -> tuple[Analysis, list[str]]:
    """The result, and which of its parts are the user's."""

    def within(outline: Polygon | None) -> Analysis:
        return analyzer.analyze(photo, whole_face=settings.whole_face, outline=outline, research=settings.research)

    result = within(polygon_of(contours_of(read_mask(job.mask, photo.size))[0]) if job.mask else None)
    # Where several rounds of corrections changed one part, the last has the word.
    drawn = [annotation.on(photo.size) for annotation in job.corrections]
    changed = {part: annotation for annotation in drawn for part in changed_parts(result, annotation)}
    parts = list(changed)
    if outlined := changed.pop(OUTLINE, None):
        result = within(outlined.outline)
    return with_drawn_marks(result, changed), parts


def work_on(job: Job, settings: Settings) -> Outcome:
    analyzer = analyzer_for(settings.models, settings.versions)
    if not job.name:
        return failure("This row names no photo.")
    try:
        return outcome_of(job, analyzer, settings)
    except (TonguescopeError, OSError) as error:
        # So that the table does not depend on where the study lies.
        reason = str(error).replace(str(job.photo), job.name)
        for column, path in (("mask", job.mask), ("profile", job.profile)):
            reason = reason.replace(str(path), job.columns[column]) if path else reason
        return failure(reason)
    except Exception as error:  # a fault of ours on one photo must not stop a study, now and on every resume
        return failure(f"tonguescope failed on this photo: {error!r}")


def outcome_of(job: Job, analyzer: Analyzer, settings: Settings) -> Outcome:
    photo = read_photo(job.photo)
    analyzer = analyzer.with_profile(Profile.load(job.profile) if job.profile else settings.profile)
    result, corrected = analyze_job(job, photo, analyzer, settings)
    own = analyzer.networks.custom
    row = cells_of(result, own) | {"sha256": sha256_of(job.photo), "corrected": "|".join(corrected)}
    files = {}
    if settings.masks and result.tongue:
        row["mask_file"] = name = f"masks/{job.stem}.png"
        files[name] = png_of(result.tongue.mask)
    if settings.pictures:
        row["picture_file"] = name = f"pictures/{job.stem}.jpg"
        files[name] = jpeg_of(np.asarray(render.annotate(photo, result, settings.language)))
    # The veins are read only from a photo of the underside.
    sought = [kind for kind in (*MARKS, *own.detectors) if result.tongue and kind != "vein"]
    kinds = [kind for kind in sought if not is_withheld(mark_kind(kind).finding, result.quality)]
    annotation = Annotation.of(result, job.photo, sorted({*kinds, *corrected} - {OUTLINE}))
    return Outcome(row, fingerprint(photo).tobytes(), thumbnail(photo, result), annotation, files)
