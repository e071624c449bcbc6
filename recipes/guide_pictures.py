"""The guide's pictures: one for each value of each sign, and one for each problem. All are drawn."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_srgb, relight
from tonguescope.imaging.geometry import blur, ramp
from tonguescope.phantom import Phantom
from tonguescope.phantom.canvas import Canvas
from tonguescope.phantom.mouth import Lab
from tonguescope.render.guide import PICTURES, picture_path

SIDE, QUALITY = 264, 70
FACE_SIDE = 800  # drawn large and shrunk, for smooth lines
PLAIN = Phantom(width=260, frame=1.5, coating=0.42, groove=0.4, wetness=0.12, seed=4)
SKIN: Lab = (74, 12, 19)
LIPS: Lab = (56, 30, 14)
WALL, HAIR, LINE = "#dfe5e4", "#3a302c", "#5a4038"

like = partial(replace, PLAIN)
coated = partial(like, coating=0.6, thick_coating=0.4)

PHANTOMS = {
    "body_color": {
        value: like(body=lab, coating=0.25, coating_color=(lab[0] + 14, lab[1] / 3, 4))
        for value, lab in {
            "pale": (72, 15, 8),
            "light_red": (60, 28, 10),
            "red": (51, 44, 19),
            "crimson": (39, 47, 17),
            "dusky": (48, 25, 6),
            "light_purple": (61, 20, -3),
            "purple": (45, 26, -6),
            "dark_purple": (30, 19, -5),
        }.items()
    },
    "coating_color": {
        value: coated(coating_color=lab)
        for value, lab in {
            "white": (84, 2, 4),
            "gray_white": (68, 1, 1),
            "light_yellow": (80, 2, 20),
            "yellow": (72, 5, 42),
            "gray_black": (28, 2, 3),
            "black_yellow": (40, 9, 27),
        }.items()
    },
    "coating_thickness": {
        "none": like(coating=0.12, coating_color=(66, 20, 8)),
        "thin": like(coating=0.6),
        "thick": like(coating=0.75, thick_coating=0.6, coating_color=(84, 2, 5)),
    },
    "peeling": {"none": coated(), "mild": coated(peeled=(0.1,)), "moderate": coated(peeled=(0.15, 0.12, 0.1))},
    "moisture": {"dry": like(wetness=0), "moist": like(wetness=0.25), "watery": like(wetness=1.1)},
    "fissures": {"none": PLAIN, "mild": like(fissures=(0.25,)), "severe": like(fissures=(0.5, 0.3, 0.25, 0.2, 0.2))},
    "tooth_marks": {"none": PLAIN, "mild": like(tooth_marks=3), "severe": like(tooth_marks=10)},
    "spots": {"none": PLAIN, "mild": like(spots=18), "severe": like(spots=70)},
    "petechiae": {"none": PLAIN, "present": like(petechiae=9)},
    "red_tip": {"none": PLAIN},
    "shape": {
        "thin": like(width=195, length=1.5, frame=2),
        "normal": PLAIN,
        "swollen": like(width=300, length=0.88, frame=1.3),
    },
    "underside_veins": {"normal": like(coating=0, veins=0.03), "distended": like(coating=0, veins=0.09)},
}
COMPLEXIONS: dict[str, Lab] = {
    "normal": SKIN,
    "cyan": (70, -3, 5),
    "red": (66, 29, 19),
    "yellow": (76, 5, 38),
    "white": (87, 4, 8),
    "black": (56, 5, 9),
}
LIP_COLORS: dict[str, Lab] = {
    "pale": (68, 15, 7),
    "light_red": LIPS,
    "red": (48, 52, 26),
    "dark_red": (34, 34, 12),
    "purple": (40, 22, -12),
}


def picture(canvas: Canvas) -> Image.Image:
    return Image.fromarray(canvas.pixels)


def tinted(phantom: Phantom, factors: tuple[float, float, float], strength: Floats) -> Image.Image:
    canvas = phantom.draw()
    canvas.tint(factors, strength)
    return picture(canvas)


def greasy(share: float) -> Image.Image:
    """A smooth paste over this share of a thin coating."""
    canvas = like(coating=0.7, thick_coating=share).draw()
    paste = blur(canvas.layers()["thick_coating"], 5) * canvas.tongue
    canvas.paint(lab_to_srgb((80, 2, 10)), 0.8 * paste * ramp(canvas.along, 0, 0.15))
    canvas.tint((1.05, 1.05, 1.05), 0.3 * paste * canvas.noise(0.06))
    return picture(canvas)


def face(
    skin: Lab = SKIN, lips: Lab = LIPS, gloss: float = 0.3, eyes_open: bool = True, mouth: str = "closed"
) -> Image.Image:
    """A simple face. Its mouth is `closed`, `smiling`, or `tongue`, which is the phantom's."""

    def ink(lab: Lab) -> tuple[int, ...]:
        return tuple(lab_to_srgb(lab).round().astype(int).tolist())

    image = Image.new("RGB", (FACE_SIDE, FACE_SIDE), WALL)
    draw = ImageDraw.Draw(image)
    draw.ellipse((130, 20, 670, 560), HAIR)
    draw.rectangle((310, 640, 490, 800), ink((skin[0] - 7, skin[1], skin[2])))
    draw.ellipse((160, 110, 640, 750), ink(skin))
    shine = Image.new("L", image.size)
    for box in ((320, 180, 480, 240), (230, 440, 310, 490), (490, 440, 570, 490), (388, 380, 412, 460)):
        ImageDraw.Draw(shine).ellipse(box, round(255 * gloss))
    image.paste("white", mask=shine.filter(ImageFilter.GaussianBlur(20)))
    for x in (300, 500):
        draw.arc((x - 62, 285, x + 62, 345), 205, 335, HAIR, 11)
        if eyes_open:
            draw.ellipse((x - 46, 338, x + 46, 382), "white", LINE, 4)
            draw.ellipse((x - 19, 340, x + 19, 380), HAIR)
        else:
            draw.arc((x - 46, 330, x + 46, 378), 10, 170, LINE, 7)
    draw.arc((365, 450, 435, 495), 20, 160, LINE, 5)
    if mouth == "tongue":
        canvas = like(width=130, frame=1.7, skin=skin).draw()
        y, x = (canvas.y - canvas.top) / canvas.width, canvas.across / 2
        shown = blur(canvas.tongue | (np.hypot(x / 0.69, (y - 0.16) / 0.42) < 1), 1)
        image.paste(picture(canvas), (290, 510), Image.fromarray((shown * 255).astype(np.uint8)))
    elif mouth == "smiling":
        draw.chord((285, 470, 515, 660), 0, 180, "white", ink(lips), 18)
    else:
        draw.ellipse((315, 555, 485, 630), ink(lips))
        draw.line((320, 590, 480, 590), LINE, 4)
    return image


def side_by_side(image: Image.Image) -> Image.Image:
    pair, half = Image.new("RGB", image.size, WALL), image.reduce(2)
    for left in (0, half.width):
        pair.paste(half, (left, half.height // 2))
    return pair


def sign_pictures() -> Iterator[tuple[str, str, Image.Image]]:
    for finding, phantoms in PHANTOMS.items():
        yield from ((finding, value, picture(phantom.draw())) for value, phantom in phantoms.items())
    plain = PLAIN.draw()
    yield "red_tip", "present", tinted(PLAIN, (1.04, 0.6, 0.62), ramp(plain.along, 0.7, 0.92) * blur(plain.tongue, 1))
    for value, share in {"none": 0, "mild": 0.15, "moderate": 0.38, "severe": 0.68}.items():
        yield "greasiness", value, greasy(share)
    yield from (("complexion", value, face(skin=lab)) for value, lab in COMPLEXIONS.items())
    yield from (("lip_color", value, face(lips=lab)) for value, lab in LIP_COLORS.items())
    yield "face_gloss", "dull", face(skin=(70, 9, 16), gloss=0)
    yield "face_gloss", "slight", face()
    yield "face_gloss", "glossy", face(gloss=0.7)


def problem_pictures() -> dict[str, Image.Image]:
    canvas, glaring = PLAIN.draw(), like(wetness=1.5).draw()
    plain = picture(canvas)
    hot_spot = np.hypot(glaring.across / 0.6, (glaring.along - 0.55) / 0.25) + 0.12 * glaring.noise(0.03)
    glaring.paint((255, 255, 255), ramp(hot_spot, 1.1, 0.6))
    far = Image.new("RGB", (3 * FACE_SIDE, 3 * FACE_SIDE), WALL)
    far.paste(face(mouth="tongue"), (FACE_SIDE, 2 * FACE_SIDE))
    ImageDraw.Draw(turned_away := face()).ellipse((130, 20, 670, 740), HAIR)
    return {
        "no_face": turned_away,
        "several_faces": side_by_side(face(mouth="tongue")),
        "several_tongues": side_by_side(plain),
        "wrong_side": picture(like(coating=0, veins=0.05).draw()),
        "tongue_not_out": face(),
        "eyes_closed": face(eyes_open=False, mouth="tongue"),
        "smiling": face(mouth="smiling"),
        "tongue_cut_off": plain.crop((0, 0, 260, 260)),
        "too_small": far,
        "blurred": plain.filter(ImageFilter.GaussianBlur(8)),
        "too_dark": Image.fromarray(relight(canvas.pixels, 0.08)),
        "too_bright": Image.fromarray(relight(canvas.pixels, 3.6)),
        "glare": picture(glaring),
        "shadow": tinted(PLAIN, (0.45, 0.45, 0.48), ramp(canvas.across + canvas.along, 0.45, 0.7)),
        "color_cast": tinted(PLAIN, (1.12, 0.98, 0.45), np.ones_like(canvas.along * canvas.across)),
        "not_color": plain.convert("L"),
    }


def draw_all() -> None:
    PICTURES.mkdir(exist_ok=True)
    pictures = {picture_path(finding, value): image for finding, value, image in sign_pictures()}
    for path, image in (pictures | {picture_path(code): image for code, image in problem_pictures().items()}).items():
        image.resize((SIDE, SIDE), Image.Resampling.LANCZOS).save(path, quality=QUALITY)
