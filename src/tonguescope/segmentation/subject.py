"""Finding what a photo is of: the tongue, and the face that it belongs to."""

from dataclasses import replace

import cv2
import numpy as np

from tonguescope.errors import TonguescopeError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import Size, crosses_itself, resample
from tonguescope.language import Text
from tonguescope.models.scene import SURE, Scene, Sighting, locate, look
from tonguescope.models.sessions import Networks
from tonguescope.result import Polygon
from tonguescope.segmentation.face.sighting import FaceSighting, find_face
from tonguescope.segmentation.face.state import FaceState, face_state

LEAST_VOUCHED = 0.1  # the probability of a tongue that suffices when the user says that one is raised
MOUTH_WINDOW = 2.4  # face sizes
SLIGHT_LOOP = 0.01  # of an outline's size; a hand that draws one leaves loops this small
MOST_CORNERS = 400  # once such loops are smoothed away


def find_subject(
    networks: Networks,
    photo: Photo,
    *,
    with_face: bool,
    underside: bool = False,
    outline: Polygon | None = None,
) -> tuple[Scene, FaceState | None]:
    """Find the tongue, and the face if it is wanted or there is no tongue."""
    scene = locate(networks, photo, LEAST_VOUCHED) if underside else locate(networks, photo)
    face = None if scene.tongue or outline is not None else find_face(networks, photo, scene)
    if face:
        scene = replace(scene, tongue=tongue_in_mouth(networks, photo, face))
    if underside and scene.tongue:
        # The user vouches for the photo being upright, and a raised tongue is not meant to be out.
        scene = replace(scene, tongue=replace(scene.tongue, not_out=0.0, lean=0.0))
    if outline is not None:
        scene = with_outline(scene, outline, photo.size)
    if scene.tongue and face:
        face = replace(face, tongue_root=scene.tongue.root)
    elif scene.tongue and with_face:
        face = find_face(networks, photo, scene)
    return scene, face_state(networks, photo, face) if face else None


def tongue_in_mouth(networks: Networks, photo: Photo, face: FaceSighting) -> Sighting | None:
    """A tongue that was too small, or too oddly lit, to be seen in the whole frame."""
    if 2 * MOUTH_WINDOW * face.size > np.ptp(photo.whole, axis=0).max():
        return None
    mouth = face.mouth + face.size * np.array([[-0.5], [0.5]])
    closer = look(networks, photo, photo.around(mouth, MOUTH_WINDOW))
    tongue = closer.tongue if closer.presence["tongue"] > SURE else None
    return tongue if tongue and face.has(tongue) else None


def with_outline(scene: Scene, outline: Polygon, size: Size) -> Scene:
    """The user has the last word on which tongue it is, where it is, and on its being out."""
    lean, raised = (scene.tongue.lean, scene.tongue.raised) if scene.tongue else (0.0, None)
    points = resample(checked_outline(outline, size), 400)
    return replace(scene, tongue=Sighting(points, lean, not_out=0.0, exact=True, raised=raised), other_tongues=0)


def checked_outline(outline: Polygon, size: Size) -> Points:
    def refusal(english: str, chinese: str) -> TonguescopeError:
        return TonguescopeError(Text(english, chinese), "invalid_outline")

    try:
        points = np.asarray(outline, float)
        if points.ndim > 1 and points.shape[-1] != 2:
            raise ValueError
        points = points.reshape(-1, 2)
    except (TypeError, ValueError) as error:
        raise refusal(
            "An outline is a list of x, y points around the tongue, not a mask or a box.",
            "轮廓应是围绕舌头的一串 x, y 坐标，而不是掩膜或方框。",
        ) from error
    astray = refusal("An outline must go round the tongue, inside the photo.", "轮廓必须围住舌头，并且在照片之内。")
    if len(points) < 3 or not ((points >= -1).all() and (points <= size).all()):
        raise astray
    span = np.ptp(points, axis=0).max()
    corners = cv2.approxPolyDP(points.astype(np.float32), SLIGHT_LOOP * span, closed=True)[:, 0]
    if len(corners) > MOST_CORNERS or crosses_itself(corners):
        raise refusal("An outline must not cross itself.", "轮廓不能与自身交叉。")
    if cv2.contourArea(points.astype(np.float32)) <= 0.1 * span**2 + 16:
        raise astray
    return points
