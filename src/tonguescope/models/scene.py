"""What the frame network sees in a photo."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Pixels, Points
from tonguescope.imaging.geometry import contours_of, resizing, sigmoid, transform, turn
from tonguescope.models.layout import FRAME_AREAS, FRAME_PRESENCE, FRAME_SIZE, FRAME_STRIDE
from tonguescope.models.sessions import Networks
from tonguescope.models.steps import run_step

# Under this the network sees too little of a tongue to outline it or judge its pose.
CLOSER_LOOK_BELOW = 0.14  # of the photo's longer side
# A tongue with fewer pixels than this is refused whatever a closer look shows.
WORTH_A_CLOSER_LOOK = 85
LEAST_PROBABILITY = 0.6  # real tongues are nearly always surer; a chin or a lip seldom is
LEAST_PERSON = 0.98  # real tongues are surer to be part of a person; an ice lolly or a red label is not
FAINTEST_EYES = -2  # log odds
FAINTEST_TONGUE, SURE = 0.1, 0.95  # between these probabilities, a second look decides
SMALLEST_RIVAL = 0.1  # of the tongue's area; a patch this large may be another tongue
CLOSER_WINDOW, RIVAL_WINDOW = 3.0, 1.5  # times the size of what is looked at again
GRID_TO_FRAME = resizing(FRAME_STRIDE, FRAME_STRIDE)


@dataclass(frozen=True)
class Sighting:
    """A tongue, roughly."""

    outline: Points
    lean: float  # radians clockwise from hanging straight down
    not_out: float  # the probability that it is barely out, bent or curled
    exact: bool = False  # the outline is the user's own
    raised: float | None = None  # the probability that it shows its underside, if the network gives one

    @cached_property
    def width(self) -> float:
        return float(np.ptp(self.outline @ (math.cos(self.lean), math.sin(self.lean))))

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.outline @ (-math.sin(self.lean), math.cos(self.lean))))

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.outline, axis=0).max())

    @cached_property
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
    other_tongues: int = 0

    def patches(self, area: str) -> list[Points]:
        """The outline of each patch of an area, in the photo, largest first."""
        return [transform(self.to_photo, contour) for contour in contours_of(self.areas[area] > 0)]


def locate(networks: Networks, photo: Photo, least_probability: float = LEAST_PROBABILITY) -> Scene:
    """Look at the whole photo, and again where the tongue is small or doubtful."""
    scene = look(networks, photo, photo.whole)
    tongue, probability, person = scene.tongue, scene.presence["tongue"], scene.presence["face"]
    side = float(np.ptp(photo.whole, axis=0).max())
    if tongue and needs_closer_look(tongue.span * photo.shrunk_by, probability, side * photo.shrunk_by):
        closer = look(networks, photo, photo.around(tongue.outline, CLOSER_WINDOW))
        # A faint hint needs a surer second look, and no hint outweighs a second look that finds nothing.
        tongue = closer.tongue
        probability = min(closer.presence["tongue"], mean_in_log_odds(probability, closer.presence["tongue"]))
        person = mean_in_log_odds(person, closer.presence["face"])
        if scene.areas["eyes"].max() < FAINTEST_EYES:
            # With no eyes, it may be only the supposed tongue that made the photo look like a person's.
            scene = replace(
                scene, presence=scene.presence | {"face": min(scene.presence["face"], closer.presence["face"])}
            )
    elif tongue and FAINTEST_TONGUE < probability < SURE:
        probability = mean_in_log_odds(probability, probability_in_mirror(networks, photo))
    if tongue is None or probability <= least_probability or person < LEAST_PERSON:
        return replace(scene, tongue=None)
    return replace(scene, tongue=tongue, other_tongues=int(has_another_tongue(networks, photo, scene, tongue)))


def mean_in_log_odds(first: float, second: float) -> float:
    both, neither = math.sqrt(first * second), math.sqrt((1 - first) * (1 - second))
    return both / (both + neither + 1e-9)


def probability_in_mirror(networks: Networks, photo: Photo) -> float:
    """A second opinion on a doubtful tongue that is already large."""
    mirrored = cv2.flip(photo.window(photo.whole, FRAME_SIZE)[0], 1)
    return float(sigmoid(networks.run("frame", image=in_square(mirrored))[2][0, FRAME_PRESENCE.index("tongue")]))


def needs_closer_look(span: float, probability: float, side: float) -> bool:
    if probability < SURE:
        return probability > FAINTEST_TONGUE and span < 2 * CLOSER_LOOK_BELOW * side
    return WORTH_A_CLOSER_LOOK < span < CLOSER_LOOK_BELOW * side


def has_another_tongue(networks: Networks, photo: Photo, scene: Scene, tongue: Sighting) -> bool:
    """Whether another large patch of the tongue's map is a tongue too, when it is looked at alone."""
    outline = tongue.outline.astype(np.float32)
    patches = [patch.astype(np.float32) for patch in scene.patches("tongue")[:2]]
    rival = next((patch for patch in patches if not surrounds(outline, patch)), None)
    if rival is None or cv2.contourArea(rival) < SMALLEST_RIVAL * cv2.contourArea(outline):
        return False
    closer = look(networks, photo, photo.around(rival, RIVAL_WINDOW))
    found = closer.tongue if closer.presence["tongue"] > SURE else None
    return found is not None and surrounds(rival, found.outline) and not surrounds(outline, found.outline)


def surrounds(outline: Points, points: Points) -> bool:
    """Whether the points' centre lies inside the outline."""
    return cv2.pointPolygonTest(outline, points.mean(0).tolist(), False) > 0


def in_square(pixels: Pixels) -> Pixels:
    picture = np.zeros((1, FRAME_SIZE, FRAME_SIZE, 3), np.uint8)
    picture[0, : pixels.shape[0], : pixels.shape[1]] = pixels
    return picture


def look(networks: Networks, photo: Photo, window: Points) -> Scene:
    pixels, matrix = photo.window(window, FRAME_SIZE)
    areas, pose, presence, *raised = (output[0] for output in networks.run("frame", image=in_square(pixels)))
    to_photo = np.linalg.inv(matrix)
    return Scene(
        dict(zip(FRAME_AREAS, areas, strict=True)),
        to_photo @ GRID_TO_FRAME,
        dict(zip(FRAME_PRESENCE, sigmoid(presence).tolist(), strict=True)),
        sight_tongue(areas[FRAME_AREAS.index("tongue")], np.concatenate([pose, *raised]), to_photo),
    )


def sight_tongue(logits: Floats, pose: Floats, to_photo: Affine) -> Sighting | None:
    # A frame network that was trained before there was a `raised` output gives none.
    found, outline, lean, (not_out, *raised) = run_step("sight", logits=logits, pose=pose)
    if not found:
        return None
    return Sighting(
        transform(to_photo, outline), float(lean), float(not_out), raised=float(*raised) if raised else None
    )
