"""The annotated picture and the heat maps."""

from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from tonguescope.imaging import Photo, PhotoSource, jpeg_of, read_photo
from tonguescope.imaging.arrays import Pixels, Points
from tonguescope.imaging.geometry import SUBPIXEL_BITS, corners, shift, turn
from tonguescope.language import LANGUAGE_NAMES, Language, Text
from tonguescope.language.phrases import PHRASES
from tonguescope.render.framing import MOUTH_MARGIN, Framed, frame
from tonguescope.render.pages import ink_of
from tonguescope.result import Analysis, Polygon
from tonguescope.signs import FINDINGS, MARKS, mark_kind

SIDE, SKETCH_SIDE, THUMBNAIL_SIDE, UNRECOGNIZABLE_SIDE = 900, 450, 150, 12  # pixels
OUTLINE_INK, REGION_INK = "#19e68c", "#ffffff"
PAPER, TEXT_INK = "#20262b", "#f4f1ea"
FONT = Path(__file__).parent / "assets" / "legend.otf"
LINE_HEIGHT, PADDING = 34, 18
FOR_INK, AGAINST_INK = "#ff5a1f", "#1f6bff"

Layer: TypeAlias = tuple[str, Text, str, list[Polygon]]  # key, name, ink and shapes


def layers(result: Analysis, with_face: bool) -> list[Layer]:
    """Everything to draw, lowest first."""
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


def legend_texts() -> list[str]:
    """Whatever a legend may say, in every language. Findings are included, as new marks take their names."""
    phrases = [PHRASES[key] for key in ("region", "outline", "no_tongue", "for", "against")]
    names = [kind.name for kind in MARKS.values()] + [sign.name for sign in FINDINGS.values()]
    values = [text for sign in FINDINGS.values() for text in sign.values.values()]
    return [text[language] for text in (*phrases, *names, *values) for language in LANGUAGE_NAMES]


def annotate(
    source: PhotoSource | Photo, result: Analysis, language: Language = "en", *, face_photo: bool = False
) -> Image.Image:
    """The mouth with the outline, the marks and a legend. It shows the face only with `face_photo`."""
    framed = frame(read_photo(source), result, SIDE, face_photo)
    if not result.tongue and not face_photo:
        framed = replace(framed, pixels=unrecognizable(framed.pixels))
    return draw_layers(framed, layers(result, face_photo), language)


def sketch(result: Analysis, language: Language = "en") -> Image.Image:
    """A result drawn without its photo: each region in its measured colour, with the outline, marks and a legend."""
    outlined = result.tongue or result.face
    corner, far_corner = np.reshape(outlined.box if outlined else (0, 0, *result.size), (2, 2))
    scale = SKETCH_SIDE / (1 + 2 * MOUTH_MARGIN) / max(*(far_corner - corner), 1)
    lean = np.radians(result.tongue.lean if result.tongue else 0)
    centred = turn(-lean) @ np.diag([scale, scale, 1]) @ shift(*-(corner + far_corner) / 2)
    paper = np.full((SKETCH_SIDE if outlined else 1, SKETCH_SIDE, 3), ImageColor.getrgb(PAPER), np.uint8)
    framed = Framed(paper, shift(SKETCH_SIDE / 2, SKETCH_SIDE / 2) @ centred)
    areas = ({"tongue": result.tongue.outline} if result.tongue else {}) | (outlined.regions if outlined else {})
    for place, shape in areas.items():
        if (lab := result.lab(place)) is not None and shape:
            cv2.fillPoly(paper, [framed.place(shape).round().astype(np.int32)], ImageColor.getrgb(ink_of(lab)))
    return draw_layers(framed, layers(result, with_face=not result.tongue), language)


def draw_layers(framed: Framed, drawn: list[Layer], language: Language) -> Image.Image:
    pixels = framed.pixels.copy()
    for _, _, ink, shapes in drawn:
        stroke(pixels, [framed.place(shape) for shape in shapes], ink)
    # The font holds our own Chinese terms and no others, so a user's are given by number.
    numbers = count(1)
    legend = [(name[language] if key.isascii() else f"#{next(numbers)}", ink) for key, name, ink, _ in drawn]
    return with_legend(Image.fromarray(pixels), legend or [(PHRASES["no_tongue"][language], PAPER)])


def unrecognizable(pixels: Pixels) -> Pixels:
    """With no tongue there is no mouth to cut out, and the photo may be of a face, so only its colours are shown."""
    coarse = cv2.resize(pixels, (UNRECOGNIZABLE_SIDE, UNRECOGNIZABLE_SIDE), interpolation=cv2.INTER_AREA)
    return cv2.resize(coarse, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)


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
