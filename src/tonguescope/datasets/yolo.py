"""YOLO's text files: one for each photo, in fractions of its size, with a list of the classes."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tonguescope.datasets.annotation import Annotation, Shape, validated
from tonguescope.datasets.files import files_under, find_file, is_file
from tonguescope.datasets.terms import OUTLINE, kind_named
from tonguescope.datasets.text import reading
from tonguescope.errors import FormatError
from tonguescope.imaging.geometry import corners_of

PHOTO_FOLDER = "images"
CLASS_LISTS = ("data.yaml", "dataset.yaml", "classes.txt", "obj.names", "labels/classes.txt")
# Text files that lie among the labels and are not labels.
OTHER_TEXTS = ("classes", "train", "val", "valid", "test", "readme")
LARGEST_TEXT = 5_000_000  # bytes


def class_list(folder: Path) -> Path | None:
    return next(filter(is_file, (folder / name for name in CLASS_LISTS)), None)


def text_in(path: Path, encoding: str) -> str:
    with reading(path, encoding):
        if path.stat().st_size > LARGEST_TEXT:
            raise FormatError(f"{path} is over {LARGEST_TEXT // 10**6} MB, so it is not one of YOLO's files.")
        return path.read_text(encoding)


def read_classes(path: Path, encoding: str) -> dict[int, str]:
    import yaml

    text = text_in(path, encoding)
    if path.suffix.lower() != ".yaml":
        return dict(enumerate(filter(str.strip, text.splitlines())))
    try:
        # This loader builds only text, lists and maps, so a class called `no` stays one.
        names = yaml.load(text, yaml.BaseLoader)["names"]
    except (yaml.YAMLError, TypeError, KeyError, RecursionError) as error:
        raise FormatError(f"Cannot read {path}: it is not YAML with `names`.") from error
    return validated(dict[int, str], dict(enumerate(names)) if isinstance(names, list) else names, path)


def read_rows(path: Path, encoding: str) -> list[tuple[int, Shape]]:
    """Each class id with its shape. A box may have a detector's score after it."""
    rows = []
    for line, text in enumerate(text_in(path, encoding).splitlines(), 1):
        try:
            if text.strip():
                number, *values = map(float, text.replace(",", ".").split())
                if len(values) in (4, 5):
                    x, y, width, height = values[:4]
                    values = corners_of((x - width / 2, y - height / 2, x + width / 2, y + height / 2)).ravel().tolist()
                if len(values) < 6 or not number.is_integer():
                    raise ValueError
                rows.append((int(number), Shape.of("unnamed", np.array(values))))
        except ValueError as error:
            raise FormatError(f"{path}, line {line}: this is not a class id with a box or a polygon.") from error
    return rows


def photo_for(label: Path, folder: Path, photos: Path | None) -> Path:
    inner = label.parent.relative_to(folder).parts
    twin = folder.joinpath(*(PHOTO_FOLDER if part == "labels" else part for part in inner))
    return find_file(label.stem, *filter(None, (twin, label.parent, photos, folder.absolute().parent / PHOTO_FOLDER)))


def read(folder: Path, listed: Path, photos: Path | None, encoding: str) -> list[Annotation]:
    kinds = {number: kind_named(name) for number, name in read_classes(listed, encoding).items()}
    files = {
        path: read_rows(path, encoding)
        for path in files_under(folder, {".txt"})
        if path.name.split(".")[0].lower() not in OTHER_TEXTS or is_file(photo_for(path, folder, photos))
    }
    used = {number for rows in files.values() for number, _ in rows}
    offset = next((offset for offset in (0, 1) if {number - offset for number in used} <= kinds.keys()), None)
    if offset is None:
        raise FormatError(
            f"The class ids in {folder} run from {min(used)} to {max(used)}, and {listed} names {len(kinds)}."
        )
    marks = tuple(kind for kind in kinds.values() if kind != OUTLINE)
    return [
        Annotation(
            photo_for(path, folder, photos),
            (1, 1),
            tuple(Shape(kinds[number - offset], shape.points) for number, shape in rows),
            marks,
        )
        for path, rows in files.items()
    ]


def write(annotations: Iterable[Annotation], kinds: list[str], folder: Path, polygons: bool = False) -> None:
    """One file cannot mix boxes with polygons, so the outline is kept only with `polygons`."""
    names = [OUTLINE, *kinds]
    (folder / "labels").mkdir()
    for annotation in annotations:
        lines = []
        for shape in annotation.shapes:
            points = np.divide(shape.points, annotation.size)
            low, high = points.min(0), points.max(0)
            values = points.ravel() if polygons else [*(low + high) / 2, *(high - low)]
            lines.append(f"{names.index(shape.kind)} {' '.join(f'{value:.8f}' for value in values)}\n")
        (folder / "labels" / f"{annotation.photo.stem}.txt").write_text("".join(lines))
    (folder / "classes.txt").write_text("\n".join(names) + "\n", "utf-8")
    listed = json.dumps(names, ensure_ascii=False)
    (folder / "data.yaml").write_text(f"train: {PHOTO_FOLDER}\nval: {PHOTO_FOLDER}\nnames: {listed}\n", "utf-8")
