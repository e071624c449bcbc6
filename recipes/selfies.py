"""Portraits made into half-length selfies: small in a room, with thick glasses, darker skin and a window's light."""

from dataclasses import replace

import cv2
import numpy as np

from recipes.lighting import shade
from recipes.subjects import Subject
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import blur, depth_inside, ellipse, fill, ramp, scale, shift, transform, turn, warp
from tonguescope.segmentation.face.sighting import FaceSighting

SIZE = 720, 960  # pixels
MELANIN = np.array([0.85, 1, 1.15])  # stops of each channel for a stop of tone


def darken_skin(face: Subject, stops: float) -> Subject:
    """All but the eyes, whose whites are as light in any face."""
    opacity = 1 - 0.6 * blur(face.areas["eyes"], 1.5)
    darker = relight(face.pixels, 2 ** (-stops * MELANIN))
    return replace(face, pixels=cv2.blendLinear(darker, face.pixels, opacity, 1 - opacity))


def with_glasses(face: Subject, rng: np.random.Generator) -> Subject:
    """Thick, dark frames, with a window mirrored in the lenses."""
    assert face.landmarks is not None
    sighting, pixels = FaceSighting(face.landmarks), face.pixels.copy()
    circle = ellipse(0, 0, 1, 1, 32)
    lens = np.sign(circle) * abs(circle) ** rng.uniform(0.4, 1) * (0.41, rng.uniform(0.22, 0.33))
    ink, thickness = rng.integers(5, 50, 3).tolist(), max(1, round(rng.uniform(0.06, 0.11) * sighting.eye_gap))
    strokes = [np.array([(-0.1, -0.08), (0.1, -0.08)])]
    for side in (-1, 1):
        rim = np.add(lens, (side * 0.51, 0.02))
        strokes += [np.vstack([rim, rim[:1]]), np.array([(side * 0.92, -0.08), (side * 1.12, -0.12)])]
        gleam = fill(transform(sighting.from_face_units, 0.4 * lens + (side * 0.51 + 0.15, -0.08)), face.size)
        pixels[gleam] += ((255 - pixels[gleam]) * rng.uniform(0, 0.4)).astype(np.uint8)
    lines = [transform(sighting.from_face_units, stroke).round().astype(np.int32) for stroke in strokes]
    return replace(face, pixels=cv2.polylines(pixels, lines, False, ink, thickness, cv2.LINE_AA))


def selfie(face: Subject, room: Pixels, rng: np.random.Generator) -> Pixels:
    """The eyes are 7% to 13% of the frame's height apart, and one side of the face is 1 to 2.5 stops darker."""
    assert face.landmarks is not None
    sighting = FaceSighting(face.landmarks)
    gap, centre = rng.uniform(0.07, 0.13) * SIZE[1], rng.uniform((0.35, 0.25), (0.65, 0.45)) * SIZE
    zoom = gap / sighting.eye_gap
    matrix = shift(*centre) @ turn(rng.uniform(-0.15, 0.15)) @ scale(zoom, zoom) @ shift(*-sighting.eyes.mean(0))
    scene = cv2.resize(room, SIZE)
    shirt = ellipse(centre[0], centre[1] + 6.2 * gap, 3.2 * gap, 4.4 * gap, 40).astype(np.int32)
    cv2.fillPoly(scene, [shirt], rng.integers(20, 235, 3).tolist())
    person = face.areas["face"] | face.areas.get("tongue", False)
    opacity = warp(ramp(depth_inside(~person) / sighting.eye_gap, 0.6, 0.3).astype(np.float32), matrix, SIZE)
    scene = cv2.blendLinear(warp(face.pixels, matrix, SIZE, cv2.BORDER_REPLICATE), scene, opacity, 1 - opacity)
    return shade(scene, centre, rng.choice([0, np.pi]), rng.uniform(1, 2.5), rng.uniform(1, 2.5) * gap)
