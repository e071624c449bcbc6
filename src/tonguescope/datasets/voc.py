"""Pascal VOC's XML: a file for each photo."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tonguescope.datasets.annotation import Annotation, Shape, reading_shape
from tonguescope.datasets.files import files_under
from tonguescope.datasets.photo_names import PHOTO_FOLDER, find_photo
from tonguescope.datasets.splits import safest_split
from tonguescope.datasets.terms import split_named
from tonguescope.datasets.text import CANNOT_READ, read_label_file
from tonguescope.errors import FormatError
from tonguescope.language import Text

NOT_XML = Text("it is not plain XML", "不是普通的 XML 文件")
NO_SIZE = Text("its width and height are not numbers", "其中的宽和高不是数字")


def number_in(text: str | None) -> float:
    return float((text or "").replace(",", "."))


def shape_in(element: ElementTree.Element) -> Shape:
    """Read an object's polygon, which X-AnyLabeling adds, or else its box. As in LabelImg, pixels count from 0."""
    box = [element.findtext(f"bndbox/{axis}{end}") for end in ("min", "max") for axis in "xy"]
    numbers = list(map(number_in, [corner.text for corner in element.findall("polygon/*")] or box))
    return Shape.of(element.findtext("name", ""), np.array(numbers))


def listed_splits(root: Path, encoding: str) -> dict[str, set[str]]:
    """The splits in whose lists, under ImageSets, each photo's name stands."""
    splits: dict[str, set[str]] = {}
    for listing in files_under(root / "ImageSets", {".txt"}) if (root / "ImageSets").is_dir() else ():
        for name in read_label_file(listing, encoding).splitlines() if split_named(listing.stem) else ():
            splits.setdefault(name.strip(), set()).add(split_named(listing.stem))
    return splits


def read(files: list[Path], photos: Path | None, encoding: str) -> list[Annotation]:
    """Read those of these XML files that are VOC's."""
    splits = {root: listed_splits(root, encoding) for root in {path.absolute().parent.parent for path in files}}
    annotations = []
    for path in files:
        text, root = read_label_file(path, encoding), path.absolute().parent.parent
        try:
            # Entities can expand without end, and no labelling tool declares any.
            document = ElementTree.fromstring("" if "<!ENTITY" in text else text.lstrip())
        except ElementTree.ParseError as error:
            raise FormatError(CANNOT_READ.format(path=path, reason=NOT_XML)) from error
        if document.tag != "annotation":
            continue
        shapes = []
        for number, element in enumerate(document.findall("object"), 1):
            with reading_shape(path, number):
                shapes.append(shape_in(element))
        try:
            width, height = (int(number_in(document.findtext(f"size/{side}") or "0")) for side in ("width", "height"))
        except (ValueError, OverflowError) as error:
            raise FormatError(CANNOT_READ.format(path=path, reason=NO_SIZE)) from error
        # Tools pair the two files by name, so `filename` goes stale when a set is renumbered.
        names = path.stem, document.findtext("filename", "").strip()
        folders = path.parent, photos, root / "JPEGImages", root / PHOTO_FOLDER, root
        split = safest_split(splits[root].get(path.stem, ()))
        annotations.append(Annotation(find_photo(names, folders, photos), (width, height), (*shapes,), split=split))
    return annotations
