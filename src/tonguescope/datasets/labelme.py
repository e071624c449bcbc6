"""LabelMe's and X-AnyLabeling's JSON: a file for each photo."""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from tonguescope.datasets.annotation import CORNER, Annotation, Shape, read_json, reading_shape, validated
from tonguescope.datasets.files import is_file
from tonguescope.datasets.photo_names import find_photo
from tonguescope.datasets.text import CANNOT_READ
from tonguescope.errors import FormatError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import contours_of, ellipse
from tonguescope.language import Text

NO_EXTENT = Text("a point has no extent; draw a box around it.", "点没有范围，请改画方框。")
NOT_BASE64 = Text("its imageData is damaged", "其中的 imageData 已损坏")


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
    imageData: str | None = None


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
        raise FormatError(NO_EXTENT)
    return points


def read(content: Any, path: Path, photos: Path | None) -> Annotation:
    document = validated(Document, content, path)
    shapes = []
    for number, drawn in enumerate(document.shapes, 1):
        with reading_shape(path, number):
            shapes.append(Shape.of(drawn.label, points_of(drawn)))
    size = document.imageWidth or 0, document.imageHeight or 0
    photo = find_photo((document.imagePath, path.stem), (path.parent, photos), photos)
    if is_file(photo) or not document.imageData:
        return Annotation(photo, size, tuple(shapes))
    # Named as LabelMe would have it beside this file, so that a table's row can join it.
    photo = path.with_name(path.stem + PureWindowsPath(document.imagePath).suffix)
    return Annotation(photo, size, tuple(shapes), embedded_in=path)


def extract_photo(path: Path, encoding: str, target: Path) -> Path:
    """Write the photo that a file holds in `imageData`. It is read anew, so that a set's are never all in memory."""
    try:
        content = base64.b64decode(read_json(path, encoding)["imageData"])
        target.parent.mkdir()
        target.write_bytes(content)
    except ValueError as error:
        raise FormatError(CANNOT_READ.format(path=path, reason=NOT_BASE64)) from error
    return target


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
