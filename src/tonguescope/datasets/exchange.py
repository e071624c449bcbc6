"""Annotations from and for any of the labelling tools."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tonguescope.datasets import coco, labelme, voc, yolo
from tonguescope.datasets.annotation import Annotation, Origin, read_json
from tonguescope.datasets.files import files_under, is_file
from tonguescope.datasets.photo_names import PHOTO_FOLDER
from tonguescope.datasets.terms import BACKGROUND, OUTLINE
from tonguescope.datasets.text import UTF8
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.signs import MARKS
from tonguescope.stored import Stored

RECORD = "tonguescope.record"  # not `.json`, which the tools would try to open
# Each format's writer, and where it wants the photos.
EXPORTS: dict[str, tuple[Callable[[Iterable[Annotation], list[str], Path], None], str]] = {
    "labelme": (labelme.write, "."),
    "coco": (coco.write, PHOTO_FOLDER),
    "yolo": (yolo.write, PHOTO_FOLDER),
    "yolo-seg": (partial(yolo.write, polygons=True), PHOTO_FOLDER),
}
NO_ANNOTATIONS = Text(
    "{source} holds no LabelMe or COCO JSON, no Pascal VOC XML, and no YOLO labels with a classes.txt or data.yaml.",
    "{source} 中没有 LabelMe 或 COCO 的 JSON、Pascal VOC 的 XML，也没有带 classes.txt 或 data.yaml 的 YOLO 标注。",
)


@dataclass(frozen=True)
class Exported(Stored):
    """What an export held, so that people's changes can be told from our own shapes, whatever model is used later."""

    FORMAT = "tonguescope export record"
    VERSION = 1

    photos: dict[str, Origin]  # by each copy's name


def read_json_files(files: Iterable[Path], photos: Path | None, encoding: str) -> list[Annotation]:
    """Read those that are LabelMe's or COCO's. A photo's own file wins: X-AnyLabeling saves an imported set so."""
    singles, sets = [], []
    for path in files:
        content = read_json(path, encoding)
        if isinstance(content, dict) and "shapes" in content:
            singles.append(labelme.read(content, path, photos))
        elif isinstance(content, dict) and "annotations" in content:
            sets += coco.read(content, path, photos)
    saved = {annotation.photo.absolute() for annotation in singles}
    return singles + [annotation for annotation in sets if annotation.photo.absolute() not in saved]


def find_annotations(source: Path, photos: Path | None, encoding: str) -> list[Annotation]:
    """Like `read_annotations`, but give none if there are none."""
    found = next(filter(is_file, (folder / RECORD for folder in (source, *source.absolute().parents[:2]))), None)
    record, suffix = Exported.load(found) if found else Exported({}), source.suffix.lower()
    if source.is_dir():
        listed = yolo.class_list(source)
        annotations = (
            (yolo.read(source, listed, photos, encoding, bool(found)) if listed else [])
            or read_json_files(files_under(source, {".json"}), photos, encoding)
            or voc.read(list(files_under(source, {".xml"})), photos, encoding)
        )
    elif suffix in yolo.YAML_SUFFIXES:
        annotations = yolo.read(source.parent, source, photos, encoding, bool(found))
    else:
        annotations = (voc.read if suffix == ".xml" else read_json_files)([source], photos, encoding)
    return with_kinds_sought(annotations, record)


def read_annotations(source: Path, photos: Path | None = None, encoding: str = UTF8) -> list[Annotation]:
    """Read a labelling tool's file, or a folder of them. `photos` is another place to look for the photos."""
    if annotations := find_annotations(source, photos, encoding):
        return annotations
    raise FormatError(NO_ANNOTATIONS.format(source=source), "no_labels")


def with_kinds_sought(annotations: list[Annotation], record: Exported) -> list[Annotation]:
    """Set the kinds that each photo was searched for: all that any has, except what our export withheld from it."""
    drawn = {shape.kind for annotation in annotations for shape in annotation.shapes}
    ours = {*MARKS, *(kind for origin in record.photos.values() for kind in origin.checksums)}
    completed = []
    for annotation in annotations:
        origin = next(filter(None, map(record.photos.get, annotation.stems)), None)
        if origin is None:
            kinds = drawn | set(annotation.kinds)
        else:
            kinds = {*origin.checksums, *(shape.kind for shape in annotation.shapes), *(drawn - ours)}
        completed.append(replace(annotation, kinds=tuple(sorted(kinds - {OUTLINE, *BACKGROUND})), origin=origin))
    return completed
