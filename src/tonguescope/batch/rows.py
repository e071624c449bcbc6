"""One photo's row of the table."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Analyzer, Profile, TonguescopeError, render
from tonguescope.batch.inputs import Job
from tonguescope.geometry import contours_of
from tonguescope.photo import Photo, jpeg_of, png_of, read_photo
from tonguescope.result import Polygon, polygon_of
from tonguescope.stored import write_whole
from tonguescope.vocabulary import FINDINGS, Language
from tonguescope.vocabulary.measurements import MEASUREMENTS, research_dictionary

Row = dict[str, str | float | None]
VERSIONS = ("tonguescope", "frame", "crop", "face", "card")


@dataclass(frozen=True)
class Settings:
    out: Path
    models: Path | None = None
    profile: Path | None = None
    whole_face: bool = False
    research: bool = False
    masks: bool = False
    pictures: bool = False
    language: Language = "en"

    @property
    def columns(self) -> list[str]:
        """The same for every run with these settings, whatever the photos show."""
        research = [f"{part}_{name}" for part in ("tongue", "body", "coating") for name in research_dictionary()]
        return [
            *("status", "reason", "duplicate_of", "width", "height", "color_method", "color_error", "color_profile"),
            *(f"{name}{part}" for name in FINDINGS for part in ("", "_candidates", "_probability")),
            *MEASUREMENTS,
            *research * self.research,
            *("mask_file", "picture_file", "sha256"),
            *(f"{name}_version" for name in VERSIONS),
        ]


@cache
def analyzer_for(models: Path | None, profile: Path | None) -> Analyzer:
    """On one thread, since each core has a process of its own."""
    return analyzer_for(models, None).with_profile(Profile.load(profile)) if profile else Analyzer(models, threads=1)


def outline_from(mask: Path, photo: Photo) -> Polygon:
    drawn = read_photo(mask)
    if drawn.size != photo.size:
        raise TonguescopeError(
            "The mask is {} x {}, and the upright photo is {} x {}.".format(*drawn.size, *photo.size)
        )
    levels = drawn.view(np.eye(3), drawn.size).max(2)
    outlines = contours_of(levels > levels.max() / 2)
    if not outlines:
        raise TonguescopeError("The mask is empty.")
    return polygon_of(outlines[0])


def cells_of(result: Analysis) -> Row:
    row: Row = {
        "status": "usable" if result.quality.ok else "unusable",
        "reason": "|".join(result.quality.codes),
        "width": result.size[0],
        "height": result.size[1],
        "color_method": result.color.method,
        "color_error": result.color.error,
        "color_profile": result.color.profile,
        **result.measurements,
    }
    for name, finding in result.findings.items():
        probability = finding.probabilities[finding.value] if finding.probabilities else None
        row |= {
            name: finding.value,
            f"{name}_candidates": "|".join(finding.candidates),
            f"{name}_probability": probability,
        }
    return row


def make_row(job: Job, settings: Settings) -> Row:
    versions: Row = {
        f"{name}_version": version for name, version in analyzer_for(settings.models, None).versions.items()
    }
    try:
        photo = read_photo(job.photo)
        outline = outline_from(job.mask, photo) if job.mask else None
        analyzer = analyzer_for(settings.models, job.profile or settings.profile)
        result = analyzer.analyze(photo, whole_face=settings.whole_face, outline=outline, research=settings.research)
    except TonguescopeError as error:
        return {"status": "error", "reason": str(error), **versions}
    with job.photo.open("rb") as file:
        row = cells_of(result) | versions | {"sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    # Photos in different folders often share a name, and a list may name one photo twice.
    digest = hashlib.sha256(ascii((job.photo, job.mask, job.profile)).encode()).hexdigest()
    stem = f"{job.photo.stem[:40]}-{digest[:10]}"
    if settings.masks and result.tongue:
        row["mask_file"] = name = f"masks/{stem}.png"
        write_whole(settings.out / name, png_of(result.tongue.mask))
    if settings.pictures:
        row["picture_file"] = name = f"pictures/{stem}.jpg"
        write_whole(settings.out / name, jpeg_of(np.asarray(render.annotate(photo, result, settings.language))))
    return row
