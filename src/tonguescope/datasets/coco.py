"""COCO's JSON: one file for a set of photos."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import cv2
import numpy as np

from tonguescope.datasets.annotation import CORNER, Annotation, Shape, validated
from tonguescope.datasets.files import find_file, is_file
from tonguescope.datasets.terms import OUTLINE, kind_named
from tonguescope.errors import FormatError
from tonguescope.imaging import MAX_PIXELS
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import contours_of, corners_of

PHOTO_FOLDER = "images"


@dataclass(frozen=True)
class Picture:
    id: int | str
    file_name: str
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True)
class Category:
    id: int
    name: str


@dataclass(frozen=True)
class Runs:
    size: tuple[int, int]
    counts: list[int] | str


@dataclass(frozen=True)
class Instance:
    image_id: int | str
    category_id: int
    bbox: list[float] = field(default_factory=list)
    segmentation: list[list[float]] | Runs | None = None


@dataclass(frozen=True)
class Document:
    images: list[Picture]
    annotations: list[Instance]
    categories: list[Category]


def traced(runs: Runs) -> Points:
    """The runs go down each column in turn, and start with background."""
    if isinstance(runs.counts, str):
        raise ValueError("its mask is compressed; export polygons")
    height, width = runs.size
    if min(runs.counts, default=0) < 0 or not sum(runs.counts) == height * width <= MAX_PIXELS:
        raise ValueError("its mask's runs do not add up")
    mask = np.repeat(np.arange(len(runs.counts)) % 2 == 1, runs.counts).reshape(width, height)
    return np.asarray(contours_of(mask.T.copy())[0] + CORNER)


def points_of(instance: Instance, kind: str) -> Points:
    parts = instance.segmentation
    if not parts or (instance.bbox and kind != OUTLINE):
        left, top, width, height = instance.bbox
        return corners_of((left, top, left + width, top + height))
    if isinstance(parts, Runs):
        return traced(parts)
    return max((np.reshape(part, (-1, 2)) for part in parts), key=lambda points: np.ptp(points, axis=0).max())


def read(content: Any, path: Path, photos: Path | None) -> list[Annotation]:
    document = validated(Document, content, path)
    kinds = {category.id: kind_named(category.name) for category in document.categories}
    shapes: dict[str, list[Shape]] = {str(picture.id): [] for picture in document.images}
    if len(shapes) < len(document.images) or len(kinds) < len(document.categories):
        raise FormatError(f"{path} gives one id to two images or two categories.")
    for number, instance in enumerate(document.annotations, 1):
        try:
            if instance.category_id not in kinds:
                raise ValueError(f"its class id {instance.category_id} is not among the categories {list(kinds)}")
            if str(instance.image_id) not in shapes:
                raise ValueError(f"its image id {instance.image_id} is not among the images")
            kind = kinds[instance.category_id]
            shapes[str(instance.image_id)].append(Shape.of(kind, points_of(instance, kind)))
        except (ValueError, IndexError) as error:
            raise FormatError(f"Cannot read annotation {number} of {path}: {error}.") from error
    above = path.absolute().parent.parent
    folders = list(filter(None, (photos, path.parent, path.parent / PHOTO_FOLDER, above / PHOTO_FOLDER, above)))
    # COCO itself and CVAT keep the photos of `instances_train.json` in a folder called `train`.
    folders += [folder / path.stem.rpartition("_")[2] for folder in folders]
    inner = [
        folder for root in (photos or above / PHOTO_FOLDER, path.parent / PHOTO_FOLDER) for folder in root.glob("*/")
    ]
    marks = tuple(kind for kind in kinds.values() if kind != OUTLINE)
    annotations = []
    for picture in document.images:
        found = [find_file(name, *folders) for name in (picture.file_name, PureWindowsPath(picture.file_name).name)]
        if not any(map(is_file, found)):
            deeper = set(filter(is_file, (find_file(picture.file_name, folder) for folder in inner)))
            found += deeper if len(deeper) == 1 else []
        size = picture.width or 0, picture.height or 0
        annotations.append(Annotation(next(filter(is_file, found), found[0]), size, (*shapes[str(picture.id)],), marks))
    return annotations


def write(annotations: Iterable[Annotation], kinds: list[str], folder: Path) -> None:
    ids = {kind: number for number, kind in enumerate([OUTLINE, *kinds], 1)}
    images: list[dict[str, object]] = []
    instances: list[dict[str, object]] = []
    for number, annotation in enumerate(annotations, 1):
        width, height = annotation.size
        images.append({"id": number, "file_name": annotation.photo.name, "width": width, "height": height})
        for shape in annotation.shapes:
            left, top, right, bottom = shape.extent
            instances.append(
                {
                    "id": len(instances) + 1,
                    "image_id": number,
                    "category_id": ids[shape.kind],
                    "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
                    "area": round(cv2.contourArea(np.array(shape.points, np.float32)), 2),
                    "segmentation": [np.ravel(shape.points).tolist()] if shape.is_outline else [],
                    "iscrowd": 0,
                }
            )
    categories = [{"id": number, "name": kind} for kind, number in ids.items()]
    document = {"info": {}, "licenses": [], "images": images, "annotations": instances, "categories": categories}
    (folder / "annotations.json").write_text(json.dumps(document))
