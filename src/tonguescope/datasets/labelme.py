"""LabelMe's and X-AnyLabeling's JSON: a file for each photo."""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from tonguescope.datasets.annotation import CORNER, Annotation, Shape, validated
from tonguescope.datasets.files import find_file, is_file
from tonguescope.errors import FormatError, PhotoError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import contours_of, ellipse

PHOTO_FOLDER = "."


@dataclass(frozen=True)
class Drawn:
    label: str
    points: list[tuple[float, float]]
    shape_type: str | None = None
    mask: str | None = None


@dataclass(frozen=True)
class Document:
    shapes: list[Drawn]
    imagePath: str
    imageWidth: int | None = None
    imageHeight: int | None = None


def points_of(drawn: Drawn) -> Points:
    points = np.array(drawn.points)
    if drawn.shape_type == "circle":
        (x, y), rim = points
        radius = float(np.hypot(*rim - (x, y)))
        return ellipse(x, y, radius, radius, 24)
    if drawn.shape_type == "mask" and drawn.mask:
        patch = read_photo(base64.b64decode(drawn.mask)).pixels().any(2)
        return np.asarray(contours_of(np.asarray(patch))[0] + points.min(0) + CORNER)
    if drawn.shape_type in ("point", "points"):
        raise ValueError("a point has no extent; draw a box around it")
    return points


def read(content: Any, path: Path, photos: Path | None) -> Annotation:
    document = validated(Document, content, path)
    shapes = []
    for number, drawn in enumerate(document.shapes, 1):
        try:
            shapes.append(Shape.of(drawn.label, points_of(drawn)))
        except (ValueError, IndexError, PhotoError) as error:
            raise FormatError(f"Cannot read shape {number} of {path}: {str(error).rstrip('.')}.") from error
    # The stated path is often one on the machine where the labelling was done.
    names = document.imagePath, PureWindowsPath(document.imagePath).name, path.stem
    found = [find_file(name, *filter(None, (path.parent, photos))) for name in names]
    size = document.imageWidth or 0, document.imageHeight or 0
    return Annotation(next(filter(is_file, found), found[0]), size, tuple(shapes))


def write(annotations: Iterable[Annotation], kinds: list[str], folder: Path) -> None:
    for annotation in annotations:
        shapes: list[dict[str, object]] = [
            {
                "label": shape.kind,
                "points": shape.points if shape.is_outline else (shape.extent[:2], shape.extent[2:]),
                "group_id": None,
                "shape_type": "polygon" if shape.is_outline else "rectangle",
                "flags": {},
            }
            for shape in annotation.shapes
        ]
        document: dict[str, object] = {
            "version": "5.0.1",
            "flags": {},
            "shapes": shapes,
            "imagePath": annotation.photo.name,
            "imageData": None,
            "imageHeight": annotation.size[1],
            "imageWidth": annotation.size[0],
        }
        (folder / f"{annotation.photo.stem}.json").write_text(json.dumps(document, indent=1))
