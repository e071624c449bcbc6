"""The one-page report."""

from tonguescope.imaging import Photo, PhotoSource, jpeg_of, read_photo
from tonguescope.imaging.arrays import Points
from tonguescope.language import FACE_REGIONS, TONGUE_REGIONS, Language, html_lang
from tonguescope.language.phrases import PHRASES
from tonguescope.render import wording
from tonguescope.render.details import ReportDetails
from tonguescope.render.framing import frame
from tonguescope.render.pages import data_url, ink_of, template
from tonguescope.render.picture import layers
from tonguescope.result import Analysis
from tonguescope.segmentation.face.regions import LAYOUT
from tonguescope.signs import sign_of

SIDE = 760  # pixels; 200 dpi at the printed size
SWATCHES = {"body_color": "body", "coating_color": "coating", "lip_color": "lips", "complexion": "skin"}


def svg_points(points: Points) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in (points + 0.5).tolist())


def swatch(result: Analysis, place: str) -> str | None:
    lab = result.lab(place)
    return None if lab is None else ink_of(lab)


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
    """A self-contained HTML page that prints on one A4 sheet. It shows only the mouth, unless `face_photo`."""
    details = details or ReportDetails()
    with_face = face_photo and result.face is not None
    picture = None
    if result.tongue or with_face:
        framed = frame(read_photo(source), result, SIDE, with_face)
        drawn = [
            (key, name[language], ink, [svg_points(framed.place(shape)) for shape in shapes])
            for key, name, ink, shapes in layers(result, with_face)
        ]
        url = data_url(jpeg_of(framed.pixels))
        picture = {"url": url, "size": framed.pixels.shape[1::-1], "layers": drawn}
    rows = wording.finding_rows(result, language)
    return template("report.html").render(
        language=html_lang(language),
        words={key: text[language] for key, text in PHRASES.items()},
        subtitle=subtitle,
        remark=remark,
        picture=picture,
        description=details.line or wording.describe(result, language, details.added_signs),
        problems=wording.problem_lines(result.quality.problems, language),
        color_note=wording.color_note(result.color, language),
        parts={
            part: [row for row in rows if (sign_of(row.key).part == "face") == (part == "face")]
            for part in ("tongue", "face")
        },
        swatches={name: swatch(result, place) for name, place in SWATCHES.items()},
        regions=[(name[language], ink) for key, name in TONGUE_REGIONS.items() if (ink := swatch(result, key))],
        face_map=[(FACE_REGIONS[key][language], shape, swatch(result, key)) for key, shape in LAYOUT.items()]
        if result.face
        else [],
        tradition=wording.tradition_lines(result, language) if result.findings and details.tradition else None,
        version=result.models["tonguescope"],
    )
