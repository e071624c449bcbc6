"""What stands in a training scene: a tongue, a face, or a face with a tongue blended in."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels, Points
from tonguescope.imaging.color_spaces import relight, to_linear
from tonguescope.imaging.geometry import Size, blur, depth_inside, pixel_grid, ramp, scale, shift, turn, warp
from tonguescope.segmentation.face.mesh import MOUTH_CORNERS, UPPER_LIP_EDGE, face_areas


@dataclass(frozen=True)
class Subject:
    """An upright picture and where things are in it. A missing area is unknown, not absent."""

    pixels: Pixels
    areas: dict[str, Mask] = field(default_factory=dict)
    landmarks: Points | None = None
    not_out: bool | None = False  # None where it could be called either
    raised: bool = False  # the tongue shows its underside

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]

    def box(self, area: str) -> tuple[int, ...]:
        return tuple(cv2.boundingRect(self.areas[area].view(np.uint8)))


def pick(subjects: list[Subject], rng: np.random.Generator) -> Subject:
    return subjects[rng.integers(len(subjects))]


def shrink(pixels: Pixels, side: int) -> Pixels:
    factor = side / max(pixels.shape[:2])
    return cv2.resize(
        pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    )


def tongue_subject(pixels: Pixels, tongue: Mask, side: int) -> Subject:
    return Subject(shrink(pixels, side), {"tongue": shrink(tongue.view(np.uint8) * 255, side) > 127})


def face_subject(pixels: Pixels, fractions: Points, side: int) -> Subject:
    subject = Subject(shrink(pixels, side))
    points = fractions * subject.size - 0.5
    return replace(subject, areas=face_areas(points, subject.size), landmarks=points)


def blend_tongue(face: Subject, donor: Subject, rng: np.random.Generator) -> Subject:
    """The donor's tongue and the mouth around it, hung from the face's upper lip and toned to its skin."""
    assert face.landmarks is not None
    # A tongue hangs below the chin, where most portraits end.
    below = (0, max(0, int(face.landmarks[UPPER_LIP_EDGE, 1] + 0.42 * face.box("face")[3]) - face.size[1]))
    areas = {name: np.pad(area, (below, (0, 0))) for name, area in face.areas.items()}
    face = Subject(np.pad(face.pixels, (below, (0, 0), (0, 0)), "edge"), areas, face.landmarks)
    assert face.landmarks is not None
    left, top, width, length = donor.box("tongue")
    run, rise = np.diff(face.landmarks[MOUTH_CORNERS], axis=0)[0]
    zoom = np.hypot(run, rise) * rng.uniform(0.68, 0.92) / width
    matrix = (
        shift(*face.landmarks[UPPER_LIP_EDGE])
        @ turn(np.arctan2(rise, run))
        @ scale(zoom, zoom)
        @ shift(-left - width / 2, -top + rng.uniform(0, 0.08) * length)
    )
    mouth = donor.areas["tongue"].astype(np.uint8)
    centre, radii = (left + width // 2, top + int(0.14 * width)), (int(0.56 * width), int(0.24 * width))
    cv2.ellipse(mouth, centre, radii, 0, 0, 360, 1, -1)
    beyond = depth_inside(mouth == 0) / width
    inside_photo = depth_inside(np.pad(np.ones_like(mouth, bool), 1))[1:-1, 1:-1] / width
    opacity = ramp(beyond, rng.uniform(0.06, 0.2), 0.02) * np.maximum(
        ramp(inside_photo, 0, 0.06), donor.areas["tongue"]
    )
    pixels = donor.pixels
    surround, skin = pixels[beyond > 0.05][::7], face.pixels[face.areas["skin"]][::7]
    if len(surround) and len(skin):
        mismatch = (to_linear(np.median(skin, 0)) + 0.02) / (to_linear(np.median(surround, 0)) + 0.02)
        pixels = relight(pixels, mismatch.mean() ** 0.6 * (mismatch / mismatch.mean()) ** 0.3)
    opacity = warp(opacity.astype(np.float32), matrix, face.size)
    tongue = warp(donor.areas["tongue"].view(np.uint8) * 255, matrix, face.size) > 127
    blended = cv2.blendLinear(warp(pixels, matrix, face.size, cv2.BORDER_REPLICATE), face.pixels, opacity, 1 - opacity)
    areas = {**face.areas, "tongue": tongue, "skin": face.areas["skin"] & (opacity < 0.6)}
    areas["lips"] = (face.areas["lips"] | ((opacity > 0.6) & face.areas["face"])) & ~tongue
    return Subject(blended, areas, face.landmarks, donor.not_out, donor.raised)


def deform(subject: Subject, x: Points, y: Points) -> Subject:
    """Each pixel takes its colour from (x, y)."""
    maps = x.astype(np.float32), y.astype(np.float32)
    pixels = cv2.remap(subject.pixels, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    tongue = cv2.remap(subject.areas["tongue"].view(np.uint8), *maps, cv2.INTER_NEAREST).view(bool)
    return Subject(pixels, {"tongue": tongue})


def bend(subject: Subject, amount: float) -> Subject:
    """The tip swung aside by `amount` of the tongue's length."""
    _, top, _, length = subject.box("tongue")
    y, x = pixel_grid(subject.pixels.shape)
    return deform(subject, x - amount * length * (ramp(y, top, top + length) ** 1.6 - 0.4), y)


def from_the_side(subject: Subject, amount: float) -> Subject:
    """Foreshortened and slanted, as a camera beside the face sees it."""
    left, top, width, length = subject.box("tongue")
    y, x = pixel_grid(subject.pixels.shape)
    across, down = x - left - width / 2, y - top - length / 2
    return deform(subject, x + 0.3 * abs(amount) * across - amount * down, y + 0.35 * abs(amount) * down)


def point_aside(subject: Subject, angle: float, rng: np.random.Generator) -> Subject:
    """Swung about its root by `angle` radians, over a mouth that stays as it was."""
    left, top, width, _ = subject.box("tongue")
    mouth = withdraw(subject, 0.3, rng)
    pivot = left + width / 2, top + 0.2 * width
    narrowing = scale(1 - 0.3 * min(abs(angle), 1), 1)
    matrix = shift(*pivot) @ turn(angle) @ narrowing @ shift(-pivot[0], -pivot[1])
    opacity = warp(blur(subject.areas["tongue"], 0.8), matrix, subject.size)
    opacity *= ramp(pixel_grid(subject.pixels.shape)[0], top, top + 0.08 * width).astype(np.float32)
    pixels = cv2.blendLinear(warp(subject.pixels, matrix, subject.size), mouth.pixels, opacity, 1 - opacity)
    return Subject(pixels, {"tongue": (opacity > 0.5) | mouth.areas["tongue"]})


def stain(subject: Subject, rng: np.random.Generator) -> Subject:
    """A tongue of an unusual colour, all over or in a patch: few photos show each kind."""
    tongue = subject.areas["tongue"]
    patch = ramp(cv2.resize(rng.normal(0.6, 1, (5, 5)).astype(np.float32), subject.size), -0.3, 0.3)
    tints = ((0, -0.9, -0.9), (-1.6, -1, -1), (0.1, 0.5, -0.7), (-0.5, -0.3, 0.3), (0.3, 1, 1))
    stops = np.multiply(tints[rng.integers(len(tints))], rng.uniform(0.5, 1.5))
    opacity = blur(tongue, 1) * patch
    pixels = cv2.blendLinear(relight(subject.pixels, 2**stops), subject.pixels, opacity, 1 - opacity)
    return replace(subject, pixels=pixels)


def withdraw(subject: Subject, showing: float, rng: np.random.Generator) -> Subject:
    """Only the front of the tongue past the lips: `showing` widths of it."""
    left, top, width, length = subject.box("tongue")
    y, x = pixel_grid(subject.pixels.shape)
    lip = (
        top
        + rng.uniform(0, 0.07) * length
        + rng.uniform(0, 0.12) * width * ((x - left) / width * 2 - 1).clip(-1, 1) ** 2
    )
    front = deform(subject, x, y + max(0.0, length - showing * width))
    below = ramp(y - lip, -1.5, 1.5).astype(np.float32)
    shaded = (front.pixels * (0.55 + 0.45 * ramp(y - lip, 0, 0.08 * width))[..., None]).astype(np.uint8)
    tongue = np.where(below > 0.5, front.areas["tongue"], subject.areas["tongue"])
    return Subject(cv2.blendLinear(shaded, subject.pixels, below, 1 - below), {"tongue": tongue})


def curl(subject: Subject, rng: np.random.Generator) -> Subject:
    """The tip folded up over the centre, showing its smooth, darker underside."""
    left, top, width, length = subject.box("tongue")
    y, x = pixel_grid(subject.pixels.shape)
    fold = top + length * rng.uniform(0.5, 0.72)
    hidden = top + length - fold
    sag = fold - 0.12 * length * ((x - left) / width * 2 - 1).clip(-1, 1) ** 2
    base = deform(subject, x, y + hidden * ramp(y - sag, -0.04 * length, 0.04 * length))
    flap = deform(subject, x, fold + (fold - y) * rng.uniform(0.6, 1.1))
    raised = flap.areas["tongue"] & (y < sag)
    veins = np.exp(-(((abs(x - left - width / 2) / width - 0.14) / 0.04) ** 2)) * rng.uniform(0, 0.35)
    underside = (
        blur(flap.pixels, 1.2)
        * rng.uniform((0.85, 0.68, 0.75), (1, 0.9, 0.95))
        * (1 - veins[..., None] * (1, 0.8, 0.5))
    )
    shadowed = base.pixels * (1 - 0.6 * blur(raised, 0.04 * width))[..., None]
    opacity = blur(raised, 0.8)[..., None]
    return Subject(
        (shadowed + (underside - shadowed) * opacity).astype(np.uint8),
        {"tongue": base.areas["tongue"] | raised},
    )


def misplace(subject: Subject, rng: np.random.Generator) -> Subject:
    """The same tongue half out, seen from the side, pointing aside, bent or curled up."""
    fault = rng.random()
    side = rng.choice([-1, 1])
    if fault < 0.36:
        subject = withdraw(subject, 0.62 - 0.42 * rng.random() ** 1.6, rng)
    elif fault < 0.54:
        subject = from_the_side(subject, side * rng.uniform(0.5, 1.3))
    elif fault < 0.72:
        subject = point_aside(subject, side * rng.uniform(0.6, 1.5), rng)
    elif fault < 0.88:
        subject = bend(subject, side * rng.uniform(0.45, 0.9))
    else:
        subject = curl(subject, rng)
    return replace(subject, not_out=True)
