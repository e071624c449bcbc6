"""The one-page report."""

import io
import math
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from PIL import Image, ImageOps

from tonguescope.errors import PhotoError
from tonguescope.imaging import Photo, PhotoSource, jpeg_of, read_photo
from tonguescope.imaging.arrays import Points
from tonguescope.language import FACE_REGIONS, TONGUE_REGIONS, Language, Text, html_lang, language_of
from tonguescope.language.phrases import LIST, PHRASES
from tonguescope.render import wording
from tonguescope.render.details import LastVisit, ReportDetails
from tonguescope.render.framing import frame
from tonguescope.render.observation import observe
from tonguescope.render.pages import data_url, template
from tonguescope.render.picture import layers
from tonguescope.render.wording import SWATCHES, Row, swatch
from tonguescope.result import Analysis
from tonguescope.segmentation.face.regions import LAYOUT
from tonguescope.signs import FINDINGS, sign_of
from tonguescope.signs.withholding import is_withheld

__all__ = ["SWATCHES", "report", "swatch"]

SIDE, LAST_VISIT_SIDE, LOGO_SIDE = 720, 260, 400  # pixels; at least 200 dpi at the printed size
MOST_LOGO_PIXELS = 25_000_000
BAD_LOGO = Text(
    "The logo must be a PNG, JPEG or WebP picture of up to 25 megapixels.",
    "标志须为 PNG、JPEG 或 WebP 图片，且不超过 2500 万像素。",
)

# The photos give way to the text, down to a least height. Past that, the type gets smaller.
TYPE_SIZES = (9.5, 9, 8.5, 8, 7.5, 7, 6.5, 6)  # points
TEXT_HEIGHT, TEXT_WIDTH = 645, 520  # points: the sheet, less its margins and the smallest photos that we aim for
FIXED_LINES = 15  # the heading, the legend, the notes, the signature and the gaps between them
LINE_HEIGHT, ROW_HEIGHT = 1.35, 1.8  # ems


@dataclass(frozen=True)
class Picture:
    url: str
    size: tuple[int, ...]
    layers: list[tuple[str, str, str, list[str]]]  # key, name, ink and the points of each shape


def svg_points(points: Points) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in (points + 0.5).tolist())


def picture_of(
    source: PhotoSource | Photo, result: Analysis, language: Language, side: int, with_face: bool
) -> Picture:
    framed = frame(read_photo(source), result, side, with_face)
    drawn = [
        (key, name[language], ink, [svg_points(framed.place(shape)) for shape in shapes])
        for key, name, ink, shapes in layers(result, with_face)
    ]
    return Picture(data_url(jpeg_of(framed.pixels)), framed.pixels.shape[1::-1], drawn)


def logo_url(content: bytes) -> str:
    """The logo at printed size, with its transparency and without its metadata."""
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP")) as opened:
            if opened.width * opened.height > MOST_LOGO_PIXELS:
                raise PhotoError(BAD_LOGO, "unreadable_logo")
            logo = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise PhotoError(BAD_LOGO, "unreadable_logo") from error
    logo.thumbnail((LOGO_SIDE, LOGO_SIDE))
    logo.info.clear()
    logo.save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return data_url(buffer.getvalue(), "image/png")


def day_of(taken: date | None) -> str:
    return "" if taken is None else f"{taken:%Y-%m-%d %H:%M}" if isinstance(taken, datetime) else taken.isoformat()


def sentence(result: Analysis, language: Language, line: str, added_signs: tuple[str, ...]) -> str:
    """The practitioner's own line as they wrote it, or else the description with a full stop."""
    described = wording.describe(result, language, added_signs)
    return " ".join(line.split()) or (described and described + Text(".", "。")[language])


def last_visit_view(last: LastVisit, language: Language) -> dict[str, Any]:
    picture = None
    if last.photo is not None and last.result.tongue:
        picture = picture_of(last.photo, last.result, language, LAST_VISIT_SIDE, with_face=False)
    line = sentence(last.result, language, last.line, last.added_signs)
    return {"day": day_of(last.taken), "line": line, "picture": picture}


def withheld_names(result: Analysis, language: Language) -> str:
    signs = [sign for key, sign in FINDINGS.items() if sign.part == "tongue" and key not in result.findings]
    return LIST.join([sign.name for sign in signs if is_withheld(sign.key, result.quality)])[language]


def width_in_ems(text: str) -> float:
    return sum(0.54 if letter < "\u2e80" else 1 for letter in text)


def type_size(paragraphs: list[tuple[str, float]], rows: list[Row], for_patient: bool) -> float:
    """The largest size at which the text leaves room for the photos. Each paragraph has its size in ems."""

    def height(size: float) -> float:
        def lines(text: str, ems: float, share_of_width: float = 1) -> int:
            return math.ceil(width_in_ems(text) * ems * size / (0.92 * share_of_width * TEXT_WIDTH))

        cells = (
            max(lines(r.name, 1, 0.2), lines(r.seen, 1, 0.27), lines(r.explanation * for_patient, 0.9, 0.5))
            for r in rows
        )
        table = sum(ROW_HEIGHT + LINE_HEIGHT * (count - 1) for count in cells)
        return size * (table + LINE_HEIGHT * (FIXED_LINES + sum(ems * lines(text, ems) for text, ems in paragraphs)))

    return next((size for size in TYPE_SIZES if height(size) <= TEXT_HEIGHT), TYPE_SIZES[-1])


def report(
    source: PhotoSource | Photo,
    result: Analysis,
    language: Language = "en",
    *,
    details: ReportDetails | None = None,
    subtitle: str = "",
    remark: str = "",
    face_photo: bool = False,
) -> str:
    """A self-contained HTML page that prints on one A4 sheet. It shows only the mouth, unless `face_photo`.

    details: the clinic, the patient, what the practitioner adds, and which version to print.
    subtitle: a line under the title.
    remark: a line among the notes, such as what the patient had eaten.
    """
    language, details = language_of(language), details or ReportDetails()
    shown = observe(result, details.added_signs).result
    with_face = face_photo and result.face is not None
    rows = wording.finding_rows(shown, language)
    tongue_rows = [row for row in rows if sign_of(row.key).part != "face"]
    line = sentence(result, language, details.line, details.added_signs)
    problems = wording.problem_lines(result.quality.problems, language)
    has_tradition = details.tradition and bool(tongue_rows)
    tradition = wording.tradition_lines(result, language, details.added_signs) if has_tradition else None
    last = details.last_visit and last_visit_view(details.last_visit, language)
    withheld = withheld_names(result, language) if result.tongue else ""

    # Long text is set smaller, so that it does not push the rest off the sheet.
    line_ems = 1.5 if width_in_ems(line) < 75 else 1.2 if width_in_ems(line) < 150 else 1
    clinic_ems = 1.6 if width_in_ems(details.clinic) < 24 else 1.1
    paragraphs = [
        (line, line_ems),
        (details.clinic, clinic_ems),
        *((text, 1.0) for text in (subtitle, details.patient + details.number, details.doctor * 2, remark, withheld)),
        *((name + text, 1.15) for name, text in (*problems, *(tradition or ()))),
        *([(last["line"] or " ", 1.15), (" ", 3.0)] if last else []),
        (" ", 2.0 * (len(rows) > len(tongue_rows)) + 2.0 * has_tradition),
    ]
    has_colors = "body_color" in shown.findings and not details.for_patient
    return template("report.html").render(
        language=html_lang(language),
        words={key: text[language] for key, text in PHRASES.items()},
        type_size=type_size(paragraphs, rows, details.for_patient),
        details=details,
        logo=logo_url(details.logo) if details.logo else None,
        clinic_ems=clinic_ems,
        subtitle=subtitle,
        day=day_of(details.taken),
        picture=picture_of(source, shown, language, SIDE, with_face) if result.tongue or with_face else None,
        regions=[
            (name[language], ink) for key, name in TONGUE_REGIONS.items() if has_colors and (ink := swatch(result, key))
        ],
        line=line,
        line_ems=line_ems,
        problems=problems,
        withheld=withheld,
        parts={"tongue": tongue_rows, "face": [row for row in rows if row not in tongue_rows]},
        has_doubt=any(len(finding.candidates) > 1 for finding in shown.findings.values()),
        face_map=[(FACE_REGIONS[key][language], shape, swatch(result, key)) for key, shape in LAYOUT.items()],
        tradition=tradition,
        last=last,
        color_note="" if details.for_patient else wording.color_note(result.color, language),
        remark=remark,
        version=result.models["tonguescope"],
    )
