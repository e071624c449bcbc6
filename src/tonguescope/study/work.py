"""What a worker does with one photo. It reads files and writes none, so it can be anywhere."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Analyzer, Profile, TonguescopeError, render
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.files import is_file, sha256_of
from tonguescope.datasets.masks import read_mask
from tonguescope.datasets.terms import OUTLINE
from tonguescope.datasets.text import CANNOT_READ
from tonguescope.errors import system_reason
from tonguescope.imaging import Photo, jpeg_of, png_of, read_photo
from tonguescope.imaging.fingerprint import fingerprint
from tonguescope.imaging.geometry import contours_of
from tonguescope.language import Language, Text
from tonguescope.language.study_messages import MESSAGES
from tonguescope.render.picture import thumbnail
from tonguescope.result import Polygon, polygon_of
from tonguescope.signs import MARKS, mark_kind, sign_of
from tonguescope.signs.withholding import is_withheld
from tonguescope.study.columns import Row, cells_of
from tonguescope.study.corrections import changed_parts, with_drawn_marks
from tonguescope.study.inputs import Job
from tonguescope.study.refusals import refusal


@dataclass(frozen=True)
class Settings:
    """Everything but the job that decides what a photo gives."""

    models: Path | None = None
    profile: Profile | None = None
    whole_face: bool = False
    research: bool = False
    masks: bool = False
    pictures: bool = False
    face_photo: bool = False
    language: Language = "en"
    versions: tuple[tuple[str, str], ...] = ()  # of tonguescope and its models, where the run was started


@dataclass(frozen=True)
class Outcome:
    row: Row
    fingerprint: bytes = b""
    thumbnail: bytes = b""
    annotation: Annotation | None = None
    files: dict[str, bytes] = field(default_factory=dict)  # by path within the study
    error: Text | None = None


def failure(error: Text) -> Outcome:
    return Outcome({"status": "error"}, error=error)


@lru_cache(maxsize=2)
def analyzer_for(models: Path | None, versions: tuple[tuple[str, str], ...]) -> Analyzer:
    """This process's analyzer. It keeps to the CPU, since a process for each core would not fit on a GPU.

    The versions are part of the key, since a cluster's worker outlives a change of models.
    """
    analyzer = Analyzer(models, threads=1, gpu=False)
    if analyzer.versions != dict(versions):
        raise refusal("worker_version")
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
    """Analyse one photo. Whatever goes wrong with it becomes its row."""
    analyzer = analyzer_for(settings.models, settings.versions)
    if not job.name:
        return failure(MESSAGES["no_photo_named"])
    try:
        return outcome_of(job, analyzer, settings)
    except TonguescopeError as error:
        reason = error.text
    except OSError as error:
        reason = CANNOT_READ.format(path=error.filename, reason=system_reason(error))
    except Exception as error:  # a fault of ours on one photo must not stop a study, now and on every resume
        reason = MESSAGES["internal_error"].format(error=repr(error))
    return failure(Text(with_listed_names(reason.en, job), with_listed_names(reason.zh, job)))


def with_listed_names(message: str, job: Job) -> str:
    """Name files as the list does, so that the table does not depend on where the study lies."""
    for column, path in (("mask", job.mask), ("profile", job.profile)):
        message = message.replace(str(path), job.columns[column]) if path else message
    return message.replace(str(job.photo), job.name)


def outcome_of(job: Job, analyzer: Analyzer, settings: Settings) -> Outcome:
    # Taken first, so that a photo which is replaced meanwhile is done again by the next run.
    sha256 = sha256_of(job.photo) if is_file(job.photo) else None
    photo = read_photo(job.photo, in_full=settings.whole_face)
    analyzer = analyzer.with_profile(Profile.load(job.profile) if job.profile else settings.profile)
    result, corrected = analyze_job(job, photo, analyzer, settings)
    custom = analyzer.networks.custom
    row = cells_of(result, custom) | {
        "sha256": sha256,
        "corrected": "|".join(corrected),
        "camera_model": photo.camera,
    }
    # In English and Chinese, so that a run in another language need not analyse again.
    row["description"] = [render.describe(result, "en"), render.describe(result, "zh")]
    files = {}
    if settings.masks and result.tongue:
        row["mask_file"] = name = f"masks/{job.stem}.png"
        files[name] = png_of(result.tongue.mask)
    if settings.pictures:
        row["picture_file"] = name = f"pictures/{job.stem}.jpg"
        files[name] = jpeg_of(
            np.asarray(render.annotate(photo, result, settings.language, face_photo=settings.face_photo))
        )
    on_top = [kind for kind in (*MARKS, *custom.detectors) if sign_of(mark_kind(kind).finding).part == "tongue"]
    sought = on_top if result.tongue else []
    kinds = [kind for kind in sought if not is_withheld(mark_kind(kind).finding, result.quality)]
    annotation = Annotation.of(result, job.photo, sorted({*kinds, *corrected} - {OUTLINE}))
    return Outcome(row, fingerprint(photo).tobytes(), thumbnail(photo, result), annotation, files)
