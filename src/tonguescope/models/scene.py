"""What the frame network sees in a photo."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tonguescope.errors import TonguescopeError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Pixels, Points
from tonguescope.imaging.geometry import Size, contours_of, onto_zero, resample, resizing, sigmoid, transform, turn
from tonguescope.models.layout import FRAME_AREAS, FRAME_PRESENCE, FRAME_SIZE, FRAME_STRIDE
from tonguescope.models.sessions import Networks
from tonguescope.result import Polygon

# Under this the network sees too little of a tongue to outline it or judge its pose.
CLOSER_LOOK_BELOW = 0.14  # of the photo's longer side
# A tongue with fewer pixels than this is refused whatever a closer look shows.
WORTH_A_CLOSER_LOOK = 85
LEAST_CHANCE = 0.6  # real tongues are nearly always surer; a chin or a lip seldom is
FAINTEST_EYES = -2  # log odds
FAINTEST_TONGUE, SURE = 0.1, 0.95  # between these probabilities, a second look decides


@dataclass(frozen=True)
class Sighting:
    """A tongue, roughly."""

    outline: Points
    lean: float  # radians clockwise from hanging straight down
    not_out: float  # the probability that it is barely out, bent or curled
    exact: bool = False  # the outline is the user's own

    @cached_property
    def width(self) -> float:
        return float(np.ptp(self.outline @ (math.cos(self.lean), math.sin(self.lean))))

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.outline, axis=0).max())

    @property
    def root(self) -> Points:
        """Where it leaves the mouth."""
        upright = transform(turn(-self.lean), self.outline)
        (left, top), (right, bottom) = upright.min(0), upright.max(0)
        return transform(turn(self.lean), np.array([(left + right) / 2, top + 0.05 * (bottom - top)]))


@dataclass(frozen=True)
class Scene:
    areas: dict[str, Floats]  # log odds, on a grid
    to_photo: Affine  # from that grid
    presence: dict[str, float]  # probabilities
    tongue: Sighting | None

    def patches(self, area: str) -> list[Points]:
        """The outline of each patch of an area, in the photo, largest first."""
        return [transform(self.to_photo, contour) for contour in contours_of(self.areas[area] > 0)]


def locate(networks: Networks, photo: Photo, least_chance: float = LEAST_CHANCE) -> Scene:
    scene = look(networks, photo, photo.whole)
    tongue, chance = scene.tongue, scene.presence["tongue"]
    if tongue and needs_closer_look(tongue.span * photo.shrunk_by, chance, max(photo.size) * photo.shrunk_by):
        closer = look(networks, photo, photo.around(tongue.outline, 3.0))
        # A faint hint needs a surer second look, and no hint outweighs a second look that finds nothing.
        tongue, chance = closer.tongue, min(closer.presence["tongue"], agreed(chance, closer.presence["tongue"]))
        if scene.areas["eyes"].max() < FAINTEST_EYES:
            # With no eyes, it may be only the supposed tongue that made the photo look like a person's.
            scene = replace(
                scene, presence=scene.presence | {"face": min(scene.presence["face"], closer.presence["face"])}
            )
    elif tongue and FAINTEST_TONGUE < chance < SURE:
        chance = agreed(chance, chance_in_mirror(networks, photo))
    return replace(scene, tongue=tongue if chance > least_chance else None)


def agreed(first: float, second: float) -> float:
    """Two probabilities, averaged in log odds."""
    both, neither = math.sqrt(first * second), math.sqrt((1 - first) * (1 - second))
    return both / (both + neither + 1e-9)


def chance_in_mirror(networks: Networks, photo: Photo) -> float:
    """A second opinion on a doubtful tongue that is already large."""
    mirrored = cv2.flip(photo.window(photo.whole, FRAME_SIZE)[0], 1)
    return float(sigmoid(networks.run("frame", image=in_square(mirrored))[2][0, FRAME_PRESENCE.index("tongue")]))


def needs_closer_look(span: float, chance: float, side: float) -> bool:
    if chance < SURE:
        return chance > FAINTEST_TONGUE and span < 2 * CLOSER_LOOK_BELOW * side
    return WORTH_A_CLOSER_LOOK < span < CLOSER_LOOK_BELOW * side


def with_outline(scene: Scene, outline: Polygon, size: Size) -> Scene:
    """The user has the last word on where the tongue is, and on its being out."""
    points = np.array(outline, float).reshape(-1, 2)
    inside = len(points) > 2 and (points >= -1).all() and (points <= size).all()
    if not inside or cv2.contourArea(points.astype(np.float32)) <= 0.1 * np.ptp(points, axis=0).max() ** 2 + 16:
        raise TonguescopeError("An outline must go round the tongue, inside the photo.")
    lean = scene.tongue.lean if scene.tongue else 0.0
    return replace(scene, tongue=Sighting(resample(points, 400), lean, not_out=0.0, exact=True))


def in_square(pixels: Pixels) -> Pixels:
    picture = np.zeros((1, FRAME_SIZE, FRAME_SIZE, 3), np.uint8)
    picture[0, : pixels.shape[0], : pixels.shape[1]] = pixels
    return picture


def look(networks: Networks, photo: Photo, window: Points) -> Scene:
    pixels, matrix = photo.window(window, FRAME_SIZE)
    areas, pose, presence = (output[0] for output in networks.run("frame", image=in_square(pixels)))
    to_photo = np.linalg.inv(matrix)
    return Scene(
        dict(zip(FRAME_AREAS, areas, strict=True)),
        to_photo @ resizing(FRAME_STRIDE, FRAME_STRIDE),
        dict(zip(FRAME_PRESENCE, sigmoid(presence).tolist(), strict=True)),
        sight_tongue(areas[FRAME_AREAS.index("tongue")], pose, to_photo),
    )


def sight_tongue(logits: Floats, pose: Floats, to_photo: Affine) -> Sighting | None:
    logits = cv2.resize(cv2.GaussianBlur(logits, (3, 3), 0.6), (FRAME_SIZE, FRAME_SIZE))
    contours = contours_of(logits > 0)
    if not contours or len(contours[0]) < 12:
        return None
    inside = np.zeros((FRAME_SIZE, FRAME_SIZE), np.float32)
    cv2.fillPoly(inside, [contours[0].astype(np.int32)], 1.0)
    weight = cv2.resize(inside, pose.shape[1:], interpolation=cv2.INTER_AREA)
    not_out, down_x, down_y = (pose * weight).sum((1, 2)) / weight.sum()
    # The crop is placed by this outline. Whole-pixel steps in it would let the least noise move the grades.
    outline = transform(to_photo, onto_zero(contours[0], logits))
    return Sighting(outline, math.atan2(-down_x, down_y), float(sigmoid(not_out)))
