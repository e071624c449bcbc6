"""The files that `--out` writes for one photo."""

from itertools import count
from pathlib import Path

import numpy as np

from tonguescope import render
from tonguescope.imaging import Photo, jpeg_of, png_of
from tonguescope.language import Language
from tonguescope.result import Analysis
from tonguescope.stored import write_whole


def free_stem(folder: Path, stem: str) -> str:
    """Phones reuse names, so an earlier photo's files are never written over."""
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(
        name
        for name in names
        if not any(
            (folder / f"{name}.{ending}").exists()
            for ending in ("result.json", "mask.png", "marked.jpg", "report.html")
        )
    )


def write_outputs(
    folder: Path,
    name: str,
    photo: Photo,
    result: Analysis,
    language: Language,
    subtitle: str = "",
    face_photo: bool = False,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stem = free_stem(folder, name)
    result.save(folder / f"{stem}.result.json")
    mask = result.tongue.mask if result.tongue else np.zeros(result.size[::-1], bool)
    write_whole(folder / f"{stem}.mask.png", png_of(mask))
    write_whole(
        folder / f"{stem}.marked.jpg",
        jpeg_of(np.asarray(render.annotate(photo, result, language, face_photo=face_photo)), 92),
    )
    write_whole(
        folder / f"{stem}.report.html",
        render.report(photo, result, language, subtitle=subtitle, face_photo=face_photo).encode(),
    )
    for finding in result.heat_maps:
        write_whole(
            folder / f"{stem}.heat-{finding}.jpg",
            jpeg_of(np.asarray(render.draw_heat_map(photo, result, finding, language)), 92),
        )
