"""COCO's JSON: one file for a set of photos."""

import json
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tonguescope.datasets.annotation import CORNER, Annotation, Shape, reading_shape, validated
from tonguescope.datasets.files import find_file, is_file
from tonguescope.datasets.photo_names import PHOTO_FOLDER, find_photo
from tonguescope.datasets.terms import OUTLINE, kind_named, split_named
from tonguescope.errors import FormatError
from tonguescope.imaging import MAX_PIXELS
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import contours_of, corners_of
from tonguescope.language import Text
from tonguescope.result import box_of

FILE = "annotations/instances_default.json"  # where Datumaro and CVAT look
# Each run is up to six characters, of which the last has no "more follows" bit. pycocotools' C code trusts this.
COMPRESSED_RUNS = re.compile(r"(?:[P-o]{0,5}[0-O])++")
ROUNDING = 1.5  # pixels
BAD_RUNS = Text("its mask's runs do not add up.", "其掩膜的游程与图像大小不符。")
REPEATED_ID = Text(
    "{path} gives one id to two images or two categories.", "{path} 中有两张图片或两个类别用了同一个编号。"
)
NO_CATEGORY = Text("its class id {id} is not among the categories {ids}.", "其类别编号 {id} 不在类别 {ids} 之中。")
NO_IMAGE = Text("its image id {id} is not among the images.", "其图片编号 {id} 不在图片列表中。")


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
    """Decode a run-length mask, and trace its largest patch."""
    from pycocotools import mask as run_lengths

    height, width = runs.size
    if min(runs.size) < 1 or height * width > MAX_PIXELS:
        raise FormatError(BAD_RUNS)
    encoded: Any = {"size": [height, width], "counts": runs.counts}
    if isinstance(runs.counts, list) and min(runs.counts, default=0) >= 0 and sum(runs.counts) == height * width:
        encoded = run_lengths.frPyObjects(encoded, height, width)
    elif isinstance(runs.counts, list) or not COMPRESSED_RUNS.fullmatch(runs.counts):
        raise FormatError(BAD_RUNS)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of its own use of NumPy
        mask = run_lengths.decode(encoded)
    # Runs that fall short leave the rest of the mask as stray memory, and then it encodes differently.
    if isinstance(runs.counts, str) and run_lengths.encode(mask)["counts"] != runs.counts.encode():
        raise FormatError(BAD_RUNS)
    return np.asarray(contours_of(np.ascontiguousarray(mask > 0))[0] + CORNER)


def points_of(instance: Instance, kind: str) -> Points:
    """A mark's box, or the largest part of the tongue's segmentation."""
    parts = instance.segmentation
    polygons = [np.reshape(part, (-1, 2)) for part in parts if part] if isinstance(parts, list) else []
    if not parts or (instance.bbox and kind != OUTLINE):
        left, top, width, height = instance.bbox
        box = left, top, left + width, top + height
        # X-AnyLabeling rounds a polygon's box to pixels, which would pass for a correction.
        exact = box_of(np.vstack(polygons)) if polygons else box
        return corners_of(exact if np.allclose(exact, box, rtol=0, atol=ROUNDING) else box)
    return traced(parts) if isinstance(parts, Runs) else max(polygons, key=lambda points: np.ptp(points, axis=0).max())


def read(content: Any, path: Path, photos: Path | None) -> list[Annotation]:
    document = validated(Document, content, path)
    kinds = {category.id: kind_named(category.name) for category in document.categories}
    shapes: dict[str, list[Shape]] = {str(picture.id): [] for picture in document.images}
    if len(shapes) < len(document.images) or len(kinds) < len(document.categories):
        raise FormatError(REPEATED_ID.format(path=path))
    for number, instance in enumerate(document.annotations, 1):
        with reading_shape(path, number):
            if instance.category_id not in kinds:
                raise FormatError(NO_CATEGORY.format(id=instance.category_id, ids=list(kinds)))
            if str(instance.image_id) not in shapes:
                raise FormatError(NO_IMAGE.format(id=instance.image_id))
            kind = kinds[instance.category_id]
            shapes[str(instance.image_id)].append(Shape.of(kind, points_of(instance, kind)))
    above = path.absolute().parent.parent
    folders = list(filter(None, (photos, path.parent, path.parent / PHOTO_FOLDER, above / PHOTO_FOLDER, above)))
    # COCO itself and CVAT keep the photos of `instances_train.json` in a folder called `train`.
    subset = path.stem.rpartition("_")[2]
    folders += [folder / subset for folder in folders]
    inner = [
        folder for root in (photos or above / PHOTO_FOLDER, path.parent / PHOTO_FOLDER) for folder in root.glob("*/")
    ]
    split = split_named(subset.rstrip("0123456789"))  # as in `val2017`
    annotations = []
    for picture in document.images:
        photo = find_photo([picture.file_name], folders, photos)
        if not is_file(photo):
            deeper = set(filter(is_file, (find_file(picture.file_name, folder) for folder in inner)))
            photo = deeper.pop() if len(deeper) == 1 else photo
        size = picture.width or 0, picture.height or 0
        annotations.append(Annotation(photo, size, (*shapes[str(picture.id)],), (*kinds.values(),), split=split))
    return annotations


def write(annotations: Iterable[Annotation], kinds: list[str], folder: Path) -> None:
    """Write a set. A mark's box is its polygon too, since X-AnyLabeling drops an instance that has none."""
    ids = {kind: number for number, kind in enumerate([OUTLINE, *kinds], 1)}
    images: list[dict[str, object]] = []
    instances: list[dict[str, object]] = []
    for number, annotation in enumerate(annotations, 1):
        width, height = annotation.size
        images.append({"id": number, "file_name": annotation.photo.name, "width": width, "height": height})
        for shape in annotation.shapes:
            left, top, right, bottom = shape.extent
            polygon = np.array(shape.points) if shape.is_outline else corners_of(shape.extent)
            instances.append(
                {
                    "id": len(instances) + 1,
                    "image_id": number,
                    "category_id": ids[shape.kind],
                    "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
                    "area": round(cv2.contourArea(polygon.astype(np.float32)), 2),
                    "segmentation": [polygon.ravel().tolist()],
                    "iscrowd": 0,
                }
            )
    categories = [{"id": number, "name": kind} for kind, number in ids.items()]
    document = {"info": {}, "licenses": [], "images": images, "annotations": instances, "categories": categories}
    (folder / FILE).parent.mkdir(exist_ok=True)
    (folder / FILE).write_text(json.dumps(document))
