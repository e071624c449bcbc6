"""One photo's outline and boxes, as labelling tools keep them."""

import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np

from tonguescope.datasets.terms import OUTLINE, kind_named
from tonguescope.datasets.text import reading
from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import Size, corners_of
from tonguescope.result import Analysis, Box, Polygon, box_of, polygon_of
from tonguescope.stored import adapter

Document = TypeVar("Document")

LARGEST_FILE = 50_000_000  # bytes; parsing takes several times as much memory
# Few enough points to drag by hand, and within this share of the tongue's size of the full outline.
OUTLINE_TOLERANCE = 0.003
OVERHANG = 0.05  # of the photo's side; tools let a shape be dragged a little past the edge
# The tools put whole numbers at pixels' corners, and we put them at their centres.
CORNER = 0.5


@dataclass(frozen=True)
class Shape:
    kind: str
    points: Polygon  # in the tools' coordinates

    @classmethod
    def of(cls, label: str, points: Points) -> "Shape":
        """Raises ValueError for what is not a shape."""
        points = np.asarray(points, float).reshape(-1, 2)
        if not (label.strip() and len(points) and (abs(points) < 1e6).all()):
            raise ValueError("a shape needs a label and points")
        return cls(kind_named(label), tuple(map(tuple, points.tolist())))

    @property
    def is_outline(self) -> bool:
        """A box around the tongue does not say where its edge is."""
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

    @classmethod
    def of(cls, result: Analysis, photo: Path, kinds: list[str]) -> "Annotation":
        shapes = [Shape(mark.kind, polygon_of(corners_of(mark.box) + CORNER)) for mark in result.marks]
        if result.tongue:
            outline = np.array(result.tongue.outline, np.float32)
            simple = cv2.approxPolyDP(outline, OUTLINE_TOLERANCE * np.ptp(outline, axis=0).max(), closed=True)
            shapes.insert(0, Shape(OUTLINE, polygon_of(simple[:, 0].astype(float) + CORNER)))
        clipped = [replace(shape, points=polygon_of(np.clip(shape.points, 0, result.size))) for shape in shapes]
        return cls(photo, result.size, tuple(clipped), tuple(kinds))

    def on(self, size: Size) -> "Annotation":
        """In the pixels of an upright photo of this size, once it is clear that they were drawn on it."""
        if min(self.size) > 1 and self.size != size:
            cause = "turned" if self.size == size[::-1] else "resized"
            raise FormatError(
                "The labels of {} were drawn on {} x {} pixels, and the upright photo is {} x {}: it was {}.".format(
                    self.photo, *self.size, *size, cause
                )
            )
        shapes = []
        for shape in self.shapes:
            points = np.multiply(shape.points, size if self.size == (1, 1) else 1)
            if (abs(points / size - 0.5) > 0.5 + OVERHANG).any():
                raise FormatError(f"A {shape.kind} in the labels of {self.photo} lies outside the photo.")
            shapes.append(replace(shape, points=polygon_of(points.clip(0, size))))
        if sum(shape.is_outline for shape in shapes) > 1:
            raise FormatError(f"The labels of {self.photo} have several outlines of the tongue. Keep one.")
        return replace(self, size=size, shapes=tuple(shapes))

    @property
    def outline(self) -> Polygon | None:
        """In our coordinates, as the boxes are."""
        return next((polygon_of(np.array(shape.points) - CORNER) for shape in self.shapes if shape.is_outline), None)

    def boxes(self, kind: str) -> list[Box]:
        """A stray click leaves a shape with no extent, which is no mark."""
        shapes = [np.array(shape.points) - CORNER for shape in self.shapes if shape.kind == kind]
        return [box_of(points) for points in shapes if np.ptp(points, axis=0).any()]

    def checksums(self) -> dict[str, int]:
        """Of the outline, if there is one, and of each kind's boxes in any order."""
        parts: dict[str, object] = {OUTLINE: self.outline} if self.outline else {}
        parts |= {kind: sorted(self.boxes(kind)) for kind in self.kinds}
        return {name: zlib.crc32(np.add(part, 0.0).tobytes()) for name, part in parts.items()}  # type: ignore[call-overload]


def read_json(path: Path, encoding: str) -> Any:
    with reading(path, encoding):
        if path.stat().st_size > LARGEST_FILE:
            raise FormatError(f"{path} is over {LARGEST_FILE // 10**6} MB. Split it.")
        text = path.read_text(encoding)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"Cannot read {path}: it is not JSON.") from error


def validated(kind: type[Document], content: Any, path: Path) -> Document:
    from pydantic import ValidationError

    try:
        document: Document = adapter(kind).validate_python(content)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        raise FormatError(f"Cannot read {path} at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    return document
