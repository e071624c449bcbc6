"""Annotations from and for any of the labelling tools."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tonguescope.errors import FormatError
from tonguescope.formats import coco, labelme, yolo
from tonguescope.formats.annotation import Annotation, read_json
from tonguescope.formats.files import files_under
from tonguescope.formats.tables import UTF8
from tonguescope.formats.terms import OUTLINE

# Each format's writer, and where it wants the photos.
EXPORTS: dict[str, tuple[Callable[[Iterable[Annotation], list[str], Path], None], str]] = {
    "labelme": (labelme.write, labelme.PHOTO_FOLDER),
    "coco": (coco.write, coco.PHOTO_FOLDER),
    "yolo": (yolo.write, yolo.PHOTO_FOLDER),
    "yolo-seg": (partial(yolo.write, polygons=True), yolo.PHOTO_FOLDER),
}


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
    drawn = {shape.kind for annotation in annotations for shape in annotation.shapes} - {OUTLINE}
    declared = {kind for annotation in annotations for kind in annotation.kinds}

    def looked_for(annotation: Annotation) -> tuple[str, ...]:
        """A kind that the file does not vouch for was looked for if any photo of the set has it."""
        own = {shape.kind for shape in annotation.shapes} - {OUTLINE}
        return tuple(sorted({*annotation.kinds, *own, *(drawn - declared if annotation.kinds else drawn)}))

    return [replace(annotation, kinds=looked_for(annotation)) for annotation in annotations]
