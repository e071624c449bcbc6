"""One photo's outline and boxes, as labelling tools keep them."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np

from tonguescope.datasets.photo_names import original_names
from tonguescope.datasets.terms import OUTLINE, kind_named
from tonguescope.datasets.text import CANNOT_READ, read_label_file
from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import Size, corners_of
from tonguescope.language import Text
from tonguescope.result import Analysis, Box, Polygon, box_of, polygon_of
from tonguescope.stored import adapter

Document = TypeVar("Document")

# Few enough points to drag by hand, and within this share of the tongue's size of the full outline.
OUTLINE_TOLERANCE = 0.003
OVERHANG = 0.05  # of the photo's side; tools let a shape be dragged a little past the edge
# The tools put whole numbers at pixels' corners, and we put them at their centres.
CORNER = 0.5
OTHER_SIZE = Text(
    "The labels of {photo} were drawn on {drawn[0]} x {drawn[1]} pixels, "
    "and the upright photo is {size[0]} x {size[1]}: it was {cause}.",
    "{photo} 的标注画在 {drawn[0]} x {drawn[1]} 像素的图上，而摆正后的照片是 {size[0]} x {size[1]}：照片被{cause}过。",
)
TURNED, RESIZED = Text("turned", "旋转"), Text("resized", "缩放")
OUTSIDE = Text(
    "A {kind} in the labels of {photo} lies outside the photo.", "{photo} 的标注中有一个 {kind} 在照片之外。"
)
SEVERAL_OUTLINES = Text(
    "The labels of {photo} have several outlines of the tongue. Keep one.",
    "{photo} 的标注中有多个舌体轮廓。请只保留一个。",
)
BAD_SHAPE = Text("Cannot read shape {number} of {path}: {reason}", "无法读取 {path} 的第 {number} 个形状：{reason}")
NO_SHAPE = Text("it needs a label, and points that make a shape.", "它需要有标签，以及能构成形状的点。")
NOT_JSON = Text("it is not JSON", "不是 JSON 文件")
BAD_FIELD = Text("Cannot read {path} at {field}: {reason}.", "无法读取 {path} 的 {field} 处：{reason}。")


@dataclass(frozen=True)
class Shape:
    kind: str
    points: Polygon  # in the tools' coordinates

    @classmethod
    def of(cls, label: str, points: Points) -> "Shape":
        """Make a shape from a tool's label and points. Raise ValueError if they are none."""
        points = np.asarray(points, float).reshape(-1, 2)
        if not (label.strip() and len(points) and (abs(points) < 1e6).all()):
            raise ValueError("a shape needs a label and points")
        return cls(kind_named(label), tuple(map(tuple, points.tolist())))

    @property
    def is_outline(self) -> bool:
        """Whether it traces the tongue's edge, which a box around the tongue does not."""
        return self.kind == OUTLINE and len(self.points) > 4

    @property
    def extent(self) -> Box:
        return box_of(np.array(self.points))


@dataclass(frozen=True)
class Origin:
    """The photo that an exported copy was made from, and what we drew on it."""

    sha256: str
    file_size: int
    checksums: dict[str, int]  # of each part that was looked for


@dataclass(frozen=True)
class Annotation:
    photo: Path
    size: Size  # that the shapes were drawn on; zeros if the file does not say, and ones if they are fractions
    shapes: tuple[Shape, ...]
    kinds: tuple[str, ...] = ()  # of mark that were looked for, so that having no box means having no such mark
    origin: Origin | None = None  # if we exported it
    split: str = field(default="", compare=False, repr=False)  # if the set's lists or file names give one
    embedded_in: Path | None = field(default=None, compare=False, repr=False)  # the only file that has the photo

    @classmethod
    def of(cls, result: Analysis, photo: Path, kinds: list[str]) -> "Annotation":
        """Make one of a result's outline and marks."""
        shapes = [Shape(mark.kind, polygon_of(corners_of(mark.box) + CORNER)) for mark in result.marks]
        if result.tongue:
            outline = np.array(result.tongue.outline, np.float32)
            simple = cv2.approxPolyDP(outline, OUTLINE_TOLERANCE * np.ptp(outline, axis=0).max(), closed=True)
            shapes.insert(0, Shape(OUTLINE, polygon_of(simple[:, 0].astype(float) + CORNER)))
        clipped = [replace(shape, points=polygon_of(np.clip(shape.points, 0, result.size))) for shape in shapes]
        return cls(photo, result.size, tuple(clipped), tuple(kinds))

    def on(self, size: Size) -> "Annotation":
        """Convert to the pixels of an upright photo of this size. Raise if the shapes were not drawn on it."""
        if min(self.size) > 1 and self.size != size:
            cause = TURNED if self.size == size[::-1] else RESIZED
            raise FormatError(OTHER_SIZE.format(photo=self.photo, drawn=self.size, size=size, cause=cause))
        shapes = []
        for shape in self.shapes:
            points = np.multiply(shape.points, size if self.size == (1, 1) else 1)
            if (abs(points / size - 0.5) > 0.5 + OVERHANG).any():
                raise FormatError(OUTSIDE.format(kind=shape.kind, photo=self.photo))
            shapes.append(replace(shape, points=polygon_of(points.clip(0, size))))
        if sum(shape.is_outline for shape in shapes) > 1:
            raise FormatError(SEVERAL_OUTLINES.format(photo=self.photo))
        return replace(self, size=size, shapes=tuple(shapes))

    @property
    def stems(self) -> list[str]:
        """The photo's name without its ending, then what that may have been before a tool renamed it."""
        return [self.photo.stem, *original_names(self.photo.stem)]

    @property
    def outline(self) -> Polygon | None:
        """The tongue's outline in our coordinates, if one was drawn."""
        return next((polygon_of(np.array(shape.points) - CORNER) for shape in self.shapes if shape.is_outline), None)

    def boxes(self, kind: str) -> list[Box]:
        """One kind's boxes in our coordinates, less any with no extent, which a stray click leaves."""
        shapes = [np.array(shape.points) - CORNER for shape in self.shapes if shape.kind == kind]
        return [box_of(points) for points in shapes if np.ptp(points, axis=0).any()]

    def checksums(self) -> dict[str, int]:
        """A checksum of the outline, if there is one, and of each kind's boxes in any order."""
        parts: dict[str, object] = {OUTLINE: self.outline} if self.outline else {}
        parts |= {kind: sorted(self.boxes(kind)) for kind in self.kinds}
        return {name: zlib.crc32(np.add(part, 0.0).tobytes()) for name, part in parts.items()}  # type: ignore[call-overload]


@contextmanager
def reading_shape(path: Path, number: int) -> Iterator[None]:
    """Turn a failure to make a shape into a FormatError that says which it is."""
    try:
        yield
    except (TonguescopeError, ValueError, IndexError) as error:
        reason = error.text if isinstance(error, TonguescopeError) else NO_SHAPE
        raise FormatError(BAD_SHAPE.format(number=number, path=path, reason=reason)) from error


def read_json(path: Path, encoding: str) -> Any:
    text = read_label_file(path, encoding)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(CANNOT_READ.format(path=path, reason=NOT_JSON)) from error


def validated(kind: type[Document], content: Any, path: Path) -> Document:
    """Check a file's parsed content against a type."""
    from pydantic import ValidationError

    try:
        document: Document = adapter(kind).validate_python(content)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        inner = ".".join(map(str, first["loc"]))
        raise FormatError(BAD_FIELD.format(path=path, field=inner, reason=first["msg"])) from error
    return document
