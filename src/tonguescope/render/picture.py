"""The annotated picture and the heat maps."""

from functools import cache
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from tonguescope.imaging import Photo, PhotoSource, jpeg_of, read_photo
from tonguescope.imaging.arrays import Pixels, Points
from tonguescope.imaging.geometry import SUBPIXEL_BITS, corners
from tonguescope.language import Language, Text
from tonguescope.language.phrases import PHRASES
from tonguescope.render.framing import frame
from tonguescope.result import Analysis, Polygon
from tonguescope.signs import MARKS, mark_kind

SIDE, THUMBNAIL_SIDE, UNRECOGNIZABLE_SIDE = 900, 150, 12  # pixels
OUTLINE_INK, REGION_INK = "#19e68c", "#ffffff"
PAPER, TEXT_INK = "#20262b", "#f4f1ea"
FONT = Path(__file__).parent / "assets" / "legend.otf"
LINE_HEIGHT, PADDING = 34, 18
FOR_INK, AGAINST_INK = "#ff5a1f", "#1f6bff"


def layers(result: Analysis, with_face: bool) -> list[tuple[str, Text, str, list[Polygon]]]:
    """The key, name, ink and shapes of everything to draw, lowest first."""
    found = [
        (
            "region",
            PHRASES["region"],
            REGION_INK,
            list(result.face.regions.values()) if result.face and with_face else [],
        ),
        ("outline", PHRASES["outline"], OUTLINE_INK, [result.tongue.outline] if result.tongue else []),
        *(
            (kind, mark_kind(kind).name, mark_kind(kind).ink, [m.shape for m in result.marks if m.kind == kind])
            for kind in dict.fromkeys([*MARKS, *(mark.kind for mark in result.marks)])
        ),
    ]
    return [layer for layer in found if layer[3]]


def stroke(pixels: Pixels, shapes: list[Points], ink: str, width: int = 2) -> None:
    points = [(shape * 2**SUBPIXEL_BITS).round().astype(np.int32) for shape in shapes]
    cv2.polylines(pixels, points, True, ImageColor.getrgb(ink), width, cv2.LINE_AA, SUBPIXEL_BITS)


@cache
def font() -> ImageFont.FreeTypeFont:
    with FONT.open("rb") as file:
        return ImageFont.truetype(file, 20)


def annotate(
    source: PhotoSource | Photo, result: Analysis, language: Language = "en", *, face_photo: bool = False
) -> Image.Image:
    """The mouth with the outline, the marks and a legend. It shows the face only with `face_photo`."""
    framed = frame(read_photo(source), result, SIDE, face_photo)
    pixels, drawn = framed.pixels.copy(), layers(result, face_photo)
    for _, _, ink, shapes in drawn:
        stroke(pixels, [framed.place(shape) for shape in shapes], ink)
    # The font holds our own Chinese terms and no others, so a user's are given by number.
    numbers = count(1)
    legend = [(name[language] if key.isascii() else f"#{next(numbers)}", ink) for key, name, ink, _ in drawn]
    return with_legend(Image.fromarray(pixels), legend or [(PHRASES["no_tongue"][language], PAPER)])


def thumbnail(photo: Photo, result: Analysis) -> bytes:
    """A small JPEG of the mouth with its outline. With no tongue it is too coarse to show whose face it is."""
    if not result.tongue:
        return jpeg_of(photo.window(photo.whole, UNRECOGNIZABLE_SIDE)[0])
    framed = frame(photo, result, THUMBNAIL_SIDE, with_face=False)
    stroke(framed.pixels, [framed.place(result.tongue.outline)], OUTLINE_INK, 1)
    return jpeg_of(framed.pixels, 70)


def with_legend(picture: Image.Image, entries: list[tuple[str, str]]) -> Image.Image:
    width = max(picture.width, SIDE // 2)
    places, x, y = [], PADDING, picture.height + PADDING + LINE_HEIGHT // 3
    for name, _ in entries:
        needs = LINE_HEIGHT + round(font().getlength(name)) + PADDING
        if x + needs > width and x > PADDING:
            x, y = PADDING, y + LINE_HEIGHT
        places.append((x, y))
        x += needs
    page = Image.new("RGB", (width, y + LINE_HEIGHT - PADDING // 3), PAPER)
    page.paste(picture, ((width - picture.width) // 2, 0))
    draw = ImageDraw.Draw(page)
    for (name, ink), (x, y) in zip(entries, places, strict=True):
        draw.ellipse((x, y - 8, x + 16, y + 8), ink, TEXT_INK if ink != PAPER else None)
        draw.text((x + 24, y), name, TEXT_INK, font(), anchor="lm")
    return page


def draw_heat_map(
    source: PhotoSource | Photo, result: Analysis, finding: str, language: Language = "en"
) -> Image.Image:
    """The mouth in grey, with the places that spoke for a grade and against it."""
    framed = frame(read_photo(source), result, SIDE // 2 + 100, with_face=False)
    heat = result.heat_maps[finding]
    cells = np.array(heat.cells, np.float32)
    matrix = cv2.getAffineTransform(
        corners(cells.shape[::-1])[:3].astype(np.float32), framed.place(heat.corners)[:3].astype(np.float32)
    )
    spread = cv2.warpAffine(
        cells / (abs(cells).max() + 1e-9), matrix, framed.pixels.shape[1::-1], flags=cv2.INTER_CUBIC
    )[..., None]
    gray = cv2.cvtColor(framed.pixels, cv2.COLOR_RGB2GRAY)[..., None] * 0.8
    inks = np.where(spread > 0, ImageColor.getrgb(FOR_INK), ImageColor.getrgb(AGAINST_INK))
    picture = Image.fromarray((gray + (inks - gray) * 0.75 * abs(spread).clip(0, 1)).astype(np.uint8))
    return with_legend(picture, [(PHRASES["for"][language], FOR_INK), (PHRASES["against"][language], AGAINST_INK)])
