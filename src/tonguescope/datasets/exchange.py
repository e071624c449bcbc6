"""Annotations from and for any of the labelling tools."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tonguescope.datasets import coco, labelme, yolo
from tonguescope.datasets.annotation import Annotation, Origin, read_json
from tonguescope.datasets.files import files_under, is_file
from tonguescope.datasets.terms import OUTLINE
from tonguescope.datasets.text import UTF8
from tonguescope.errors import FormatError
from tonguescope.signs import MARKS
from tonguescope.stored import Stored

RECORD = "tonguescope.record"  # not `.json`, which the tools would try to open
# Each format's writer, and where it wants the photos.
EXPORTS: dict[str, tuple[Callable[[Iterable[Annotation], list[str], Path], None], str]] = {
    "labelme": (labelme.write, labelme.PHOTO_FOLDER),
    "coco": (coco.write, coco.PHOTO_FOLDER),
    "yolo": (yolo.write, yolo.PHOTO_FOLDER),
    "yolo-seg": (partial(yolo.write, polygons=True), yolo.PHOTO_FOLDER),
}


@dataclass(frozen=True)
class Exported(Stored):
    """What an export held, so that people's changes can be told from our own shapes, whatever model is used later."""

    FORMAT = "tonguescope export record"
    VERSION = 1

    photos: dict[str, Origin]  # by each copy's name


def read_annotations(source: Path, photos: Path | None = None, encoding: str = UTF8) -> list[Annotation]:
    """From a LabelMe or COCO file, a folder of them, or a YOLO folder. `photos` is another place to look."""
    if source.suffix.lower() == ".yaml":
        annotations = yolo.read(source.parent, source, photos, encoding)
    elif source.is_dir() and (listed := yolo.class_list(source)):
        annotations = yolo.read(source, listed, photos, encoding)
    else:
        annotations = []
    if not annotations and source.suffix.lower() != ".yaml":
        for path in files_under(source, {".json"}) if source.is_dir() else [source]:
            content = read_json(path, encoding)
            if isinstance(content, dict) and "shapes" in content:
                annotations.append(labelme.read(content, path, photos))
            elif isinstance(content, dict) and "annotations" in content:
                annotations += coco.read(content, path, photos)
    if not annotations:
        raise FormatError(f"{source} holds no LabelMe or COCO JSON, nor YOLO labels with a classes.txt or data.yaml.")
    record = next(filter(is_file, (folder / RECORD for folder in (source, *source.absolute().parents[:2]))), None)
    return with_kinds_sought(annotations, Exported.load(record) if record else Exported({}))


def with_kinds_sought(annotations: list[Annotation], record: Exported) -> list[Annotation]:
    """A kind of mark was looked for in every photo if any has it, except where we withheld it from our export."""
    drawn = {shape.kind for annotation in annotations for shape in annotation.shapes}
    ours = {*MARKS, *(kind for origin in record.photos.values() for kind in origin.checksums)}
    completed = []
    for annotation in annotations:
        origin = record.photos.get(annotation.photo.stem)
        if origin is None:
            kinds = drawn | set(annotation.kinds)
        else:
            kinds = {*origin.checksums, *(shape.kind for shape in annotation.shapes), *(drawn - ours)}
        completed.append(replace(annotation, kinds=tuple(sorted(kinds - {OUTLINE})), origin=origin))
    return completed
