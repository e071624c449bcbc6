"""Training scenes for the frame network, made afresh for every step."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from recipes.data import Example
from recipes.lighting import shade
from recipes.poses import is_badly_shown
from recipes.subjects import (
    Subject,
    bend,
    blend_tongue,
    face_subject,
    from_the_side,
    misplace,
    pick,
    point_aside,
    shrink,
    stain,
    tongue_subject,
    withdraw,
)
from recipes.undersides import around_mouth, hang_tongue, raise_tongue
from tonguescope.calibration.reference import CHART_SRGB
from tonguescope.errors import TonguescopeError
from tonguescope.imaging.arrays import Affine, Floats, Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import Size, blur, corners, scale, shift, transform, turn, warp
from tonguescope.learning.augment import harsh_print, log_uniform, other_camera, saturate
from tonguescope.models.layout import FRAME_AREAS, FRAME_PRESENCE, FRAME_SIZE, FRAME_STRIDE
from tonguescope.phantom import Phantom
from tonguescope.phantom.chart import draw_chart
from tonguescope.segmentation.face.mesh import mouth_gape

STORED_SIDE = 288  # pixels
PHANTOM_COUNT = 80
MOUTHS_PER_PHANTOM = 12  # composed, with the tongue raised or hanging
UNKNOWN = -1.0
WIDE_OPEN = 0.3
# Large sets count for less than their size, so that every camera is well learned.
SET_SIZE_POWER = 0.35
VARIED_SET, VARIED_WEIGHT = "wild", 1.8  # every photo there has its own camera
BARE: dict[str, Any] = {"coating": 0, "thick_coating": 0, "yellow_coating": 0, "fissures": (), "peeled": ()}
FACE_AREAS = ("face", "skin", "eyes", "lips")


class Scene:
    """A picture being put together, with a label map for each area."""

    def __init__(self, background: Pixels) -> None:
        self.pixels = background
        self.size: Size = background.shape[1], background.shape[0]
        self.areas = {name: np.zeros(background.shape[:2], np.uint8) for name in FRAME_AREAS}

    def paste(self, subject: Subject, matrix: Affine, feather: float) -> None:
        opacity = warp(np.full(subject.pixels.shape[:2], 255, np.uint8), matrix, self.size) / np.float32(255)
        if feather:
            opacity = (2 * blur(opacity, feather) - 0.4).clip(0, 1)
        over = warp(subject.pixels, matrix, self.size, cv2.BORDER_REPLICATE)
        self.pixels = cv2.blendLinear(over, self.pixels, opacity, 1 - opacity)
        for name, area in self.areas.items():
            area[opacity > 0.5] = 0
            if name in subject.areas:
                area |= warp(subject.areas[name].view(np.uint8) * 255, matrix, self.size)


class Scenes:
    def __init__(self, examples: list[Example], phantoms: int = PHANTOM_COUNT) -> None:
        by_set: dict[str, list[Subject]] = {}
        self.faces: list[Subject] = []
        self.mouths: list[Subject] = []
        self.objects: list[Subject] = []
        self.badly_shown: list[Subject] = []
        for example in examples:
            if example["mask"]:
                subject = tongue_subject(example.pixels(), example.mask(), STORED_SIDE)
                subject = replace(subject, not_out=is_badly_shown(example, subject))
                (self.badly_shown if subject.not_out else by_set.setdefault(example.source, [])).append(subject)
            elif example.source == "faces" and np.isfinite(example.landmarks()).all():
                face = face_subject(example.pixels(), example.landmarks(), STORED_SIDE)
                # A wide open mouth is what looks most like a tongue.
                self.faces += [face] * (4 if mouth_gape(example.landmarks()) > WIDE_OPEN else 1)
            elif example["tongue"] == "no":
                self.mouths.append(Subject(shrink(example.pixels(), STORED_SIDE)))
            elif example.source == "nonface":
                self.objects.append(Subject(example.pixels()))
        if not (by_set and self.faces and self.mouths and self.objects):
            raise TonguescopeError("The frame network needs tongues with masks, closed mouths, `faces` and `nonface`.")
        drawn = (Phantom.random(seed).draw() for seed in range(phantoms))
        self.tongues = [*by_set.values(), [tongue_subject(c.pixels, c.tongue, STORED_SIDE) for c in drawn]]
        weights = np.array([len(subjects) for subjects in self.tongues]) ** SET_SIZE_POWER
        weights *= [*(VARIED_WEIGHT if source == VARIED_SET else 1 for source in by_set), 0.5]
        self.set_shares = weights / weights.sum()
        rng = np.random.default_rng(0)
        self.composed = [self.compose_mouth(rng) for _ in range(MOUTHS_PER_PHANTOM * phantoms)]
        for seed in range(phantoms // 3):
            veined = replace(Phantom.random(seed), width=170, veins=rng.uniform(0.025, 0.11), **BARE).draw()
            self.composed.append(Subject(veined.pixels, {"tongue": veined.tongue}, raised=True))

    def plain_tongue(self, rng: np.random.Generator) -> Subject:
        return pick(self.tongues[rng.choice(len(self.tongues), p=self.set_shares)], rng)

    def compose_mouth(self, rng: np.random.Generator) -> Subject:
        close = around_mouth(self.plain_tongue(rng))
        donor = tongue_subject(close.pixels, close.areas["tongue"], STORED_SIDE)
        composed = (raise_tongue if rng.random() < 0.72 else hang_tongue)(donor, rng)
        return composed if composed.areas["tongue"].sum() > 100 else donor

    def tongue(self, rng: np.random.Generator) -> Subject:
        kind = rng.random()
        if kind < 0.2:
            return pick(self.composed, rng)
        if kind < 0.26 and self.badly_shown:
            return pick(self.badly_shown, rng)
        subject = self.plain_tongue(rng)
        if rng.random() < 0.12:
            subject = stain(subject, rng)
        edit = rng.random()
        if edit < 0.22:
            misplaced = misplace(subject, rng)
            return misplaced if misplaced.areas["tongue"].sum() > 100 else subject
        # Mild forms of the same edits, so that their traces are no sign of a fault.
        _, _, width, length = subject.box("tongue")
        if edit < 0.27:
            edited = from_the_side(subject, rng.uniform(-0.2, 0.2))
        elif edit < 0.31:
            edited = bend(subject, rng.uniform(-0.18, 0.18))
        elif edit < 0.35:
            edited = point_aside(subject, rng.uniform(-0.15, 0.15), rng)
        elif edit < 0.45 and length > width:
            edited = withdraw(subject, length / width * rng.uniform(0.82, 0.97), rng)
        else:
            return subject
        return replace(edited, not_out=subject.not_out)

    def background(self, size: Size, rng: np.random.Generator) -> Pixels:
        if rng.random() < 0.25:
            shades = rng.uniform(0, 255) * rng.uniform(0.75, 1, (2, 2, 1)) * rng.uniform(0.8, 1, 3)
            return cv2.resize(shades.astype(np.uint8), size)
        source = pick(self.objects, rng)
        zoom = max(size) / min(source.size) * log_uniform(rng, 0.7, 3)
        matrix = shift(*np.divide(size, 2)) @ turn(rng.uniform(0, 7) * (rng.random() < 0.4)) @ scale(zoom, zoom)
        pixels = warp(source.pixels, matrix @ shift(*-rng.uniform(0.3, 0.7, 2) * source.size), size, cv2.BORDER_REFLECT)
        # Flesh-coloured things are the ones most easily taken for a tongue.
        return (
            relight(saturate(pixels, 0.3), rng.uniform((1, 0.35, 0.35), (1.6, 0.7, 0.7)))
            if rng.random() < 0.2
            else pixels
        )

    def subject(self, rng: np.random.Generator) -> tuple[Subject, bool]:
        """Something to show, and whether it is part of a person."""
        kind = rng.random()
        if kind < 0.6:
            return self.tongue(rng), True
        if kind < 0.71:
            return blend_tongue(pick(self.faces, rng), self.tongue(rng), rng), True
        if kind < 0.85:
            return pick(self.faces, rng), True
        return (pick(self.mouths, rng), True) if kind < 0.9 else (pick(self.objects, rng), False)

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        subject, person = self.subject(rng)
        window = choose_window(subject, rng)
        quarter_turns = rng.choice(4, p=[0.7, 0.12, 0.06, 0.12])
        lean = quarter_turns * np.pi / 2 + (rng.normal(0, 0.12) if rng.random() < 0.9 else rng.uniform(-0.8, 0.8)) * (
            rng.random() < 0.7
        )
        extent = (window[1] - window[0]) * np.exp(rng.normal(0, 0.05, 2))
        zoom = FRAME_SIZE / extent.max()
        width, height = (
            np.maximum((extent[::-1] if quarter_turns % 2 else extent) * zoom, 32).round().astype(int).tolist()
        )
        zoom_x, zoom_y = zoom * extent / (window[1] - window[0])
        matrix = (
            shift(width / 2, height / 2)
            @ turn(lean)
            @ scale(rng.choice([-1, 1]) * zoom_x, zoom_y)
            @ shift(*-window.mean(0))
        )
        scene = Scene(self.background((width, height), rng))
        if rng.random() < 0.3 and subject.landmarks is None:
            scene.pixels = cv2.blur(warp(subject.pixels, matrix, scene.size, cv2.BORDER_REPLICATE), (15, 15))
        if subject.landmarks is not None and zoom * subject.size[0] < 110 and rng.random() < 0.5:
            self.add_beside(scene, pick(self.faces, rng), rng.uniform(35, 90), lean, rng)
        scene.paste(subject, matrix, rng.choice([0, 1.5, 3]))
        if subject.not_out is False and not subject.raised and scene.areas["tongue"].any() and rng.random() < 0.2:
            self.add_beside(scene, self.plain_tongue(rng), rng.uniform(45, 95), lean, rng)
        if rng.random() < 0.12:
            self.add_chart(scene, rng)
        return finish(scene, subject, person, lean, rng)

    def add_chart(self, scene: Scene, rng: np.random.Generator) -> None:
        """A chart, or now and then a grid of other colours that is not one."""
        real = rng.random() < 0.85
        colors = CHART_SRGB if real else rng.uniform(40, 220, 3) + rng.normal(0, 15, (24, 3))
        chart = draw_chart(colors.clip(0, 255), 16, int(rng.integers(2, 7)), int(rng.integers(2, 12)))
        subject = Subject(chart, {"chart": np.ones(chart.shape[:2], bool)} if real else {})
        occupied = scene.areas["tongue"].any() or scene.areas["face"].any()
        lean = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.3)
        self.add_beside(scene, subject, log_uniform(rng, 22, 85 if occupied else 190), lean, rng)

    @staticmethod
    def add_beside(scene: Scene, subject: Subject, width: float, lean: float, rng: np.random.Generator) -> None:
        zoom = width / subject.size[0]
        shape = turn(lean) @ scale(zoom, zoom * rng.uniform(0.75, 1.1)) @ shift(*-np.divide(subject.size, 2))
        for _ in range(8):
            matrix = shift(*rng.uniform(0.12, 0.88, 2) * scene.size) @ shape
            left, top, across, down = cv2.boundingRect(
                transform(matrix, corners(subject.size)).clip(0).astype(np.int32)
            )
            if not any(
                scene.areas[name][top : top + down, left : left + across].any() for name in ("tongue", "eyes", "lips")
            ):
                scene.paste(subject, matrix, 0)
                return


def choose_window(subject: Subject, rng: np.random.Generator) -> Floats:
    """The top left and bottom right of what the camera sees. It may reach past the subject's picture."""
    whole = np.array([(0, 0), subject.size], float)
    if rng.random() < (0.03 if "tongue" in subject.areas else 0.16):
        # A patch of anything, so that a cheek or a neck that fills the frame is not taken for a tongue.
        extent = min(subject.size) * rng.uniform(0.2, 0.5) * rng.uniform(0.75, 1, 2)
        corner = (whole[1] - extent) * rng.random(2) ** (1, 0.5)
        return np.array([corner, corner + extent])
    framing = rng.random()
    if framing < 0.25:
        return np.asarray(whole + rng.uniform(0, 0.06, (2, 2)) * subject.size * [[1], [-1]])
    has_tongue = "tongue" in subject.areas and subject.areas["tongue"].any()
    if has_tongue:
        left, top, width, length = subject.box("tongue")
        box = np.array([(left, top), (left + width, top + length)], float)
        if subject.landmarks is None and framing < 0.52:
            # Tight crops, some of which cut the tongue.
            margins = rng.uniform(-0.02, 0.1, (2, 2)) - (rng.random((2, 2)) < 0.1) * rng.uniform(0, 0.3)
            return np.asarray((box + margins * (width, length) * [[-1], [1]]).clip(0, subject.size))
        side = max(width, length) / log_uniform(rng, 0.085, 0.8 if subject.landmarks is None else 0.4)
    elif subject.landmarks is not None and framing < 0.5 and subject.areas["lips"].any():
        left, top, width, length = subject.box("lips")
        box = np.array([(left, top), (left + width, top + length)], float)
        side = width * rng.uniform(1.1, 3)
    else:
        box = whole * 0.6 + 0.2 * whole[1]
        side = max(subject.size) * log_uniform(rng, 0.55, 4)
    extent = side * rng.permutation([1, rng.choice([1, 0.75, 0.75, 0.5625])])
    slack = np.maximum(extent - (box[1] - box[0]), 0.1 * extent)
    centre = box.mean(0) + rng.uniform(-0.45, 0.45, 2) * slack * rng.random() ** 0.5
    return np.array([centre - extent / 2, centre + extent / 2])


def finish(scene: Scene, subject: Subject, person: bool, lean: float, rng: np.random.Generator) -> dict[str, Floats]:
    pixels = other_camera(scene.pixels, rng, 1.0)
    mishap = rng.random()
    if mishap < 0.08:
        pixels = relight(pixels, 2 ** rng.choice([rng.uniform(-3.5, -1), rng.uniform(0.7, 2.2)]))
    elif mishap < 0.2:
        pixels = relight(pixels, 2 ** rng.uniform(-0.8, 0.8, 3))
    elif mishap < 0.235:
        pixels = saturate(pixels, 0)
    elif mishap < 0.26:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(1, 2.5))
    elif mishap < 0.36:
        pixels = harsh_print(pixels, rng)
    elif mishap < 0.48:
        centre = rng.uniform(0.3, 0.7, 2) * scene.size
        pixels = shade(pixels, centre, rng.uniform(0, 2 * np.pi), rng.uniform(1, 3.5), log_uniform(rng, 3, 80))
    padding = ((0, FRAME_SIZE - scene.size[1]), (0, FRAME_SIZE - scene.size[0]))
    areas = np.stack(
        [
            cv2.resize(np.pad(scene.areas[name], padding), None, fx=1 / FRAME_STRIDE, fy=1 / FRAME_STRIDE)
            for name in FRAME_AREAS
        ]
    ) / np.float32(255)
    shown = {name: bool(area.any()) for name, area in scene.areas.items()}
    if person and subject.landmarks is None:
        # Close-ups have no landmarks. They show lips and skin somewhere, and seldom eyes.
        areas[[FRAME_AREAS.index(name) for name in FACE_AREAS if name != "eyes"]] = UNKNOWN
    not_out = UNKNOWN if subject.not_out is None or subject.raised else subject.not_out
    presence = [person if name == "face" else shown[name] for name in FRAME_PRESENCE]
    return {
        "image": np.pad(pixels, (*padding, (0, 0))),
        "areas": areas,
        "presence": np.array(presence, np.float32),
        "pose": np.array([not_out, -np.sin(lean), np.cos(lean)], np.float32),
        "raised": np.array(subject.raised, np.float32),
    }
