"""MediaPipe's Face Mesh: fitting its points to a face, and the parts of the face among them."""

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats, Mask, Points
from tonguescope.imaging.geometry import Size, fill, square_matrix, transform
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.face.detection import Square

SIDE = 192  # pixels
MARGIN = 1.5  # times the detector's square, as in MediaPipe

# fmt: off
OVAL = [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
        152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109]
OUTER_LIPS = [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291, 409, 270, 269, 267, 0, 37, 39, 40, 185]
INNER_LIPS = [78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308, 415, 310, 311, 312, 13, 82, 81, 80, 191]
BROWS = ([70, 63, 105, 66, 107, 55, 65, 52, 53, 46], [300, 293, 334, 296, 336, 285, 295, 282, 283, 276])
# fmt: on
EYE_CORNERS = ([33, 133], [362, 263])
EYELIDS = ([159, 145], [386, 374])
MOUTH_CORNERS = [61, 291]
UPPER_LIP_EDGE, LOWER_LIP_EDGE = 13, 14


def fit_mesh(networks: Networks, photo: Photo, face: Square) -> tuple[Points, float]:
    """The 468 points in the photo, and the log odds that there is a face."""
    matrix = square_matrix(face.centre, MARGIN * face.side, face.lean, SIDE)
    points, presence = networks.run("face_mesh", image=photo.view(matrix, (SIDE, SIDE), extend_edges=True)[None])
    return transform(np.linalg.inv(matrix), points.reshape(-1, 3)[:, :2] - 0.5), float(presence[0])


def face_areas(points: Points, size: Size) -> dict[str, Mask]:
    """An eye is the same oval open or closed, so that finding it says nothing of its state."""
    eyes = np.zeros(size[::-1], bool)
    for pair in EYE_CORNERS:
        (x, y), (run, rise) = points[pair].mean(0), points[pair[1]] - points[pair[0]]
        width = float(np.hypot(run, rise))
        oval = cv2.ellipse2Poly((0, 0), (650, 400), round(np.degrees(np.arctan2(rise, run))), 0, 360, 20)
        eyes |= fill(np.asarray(oval) * width / 1000 + (x, y), size)
    face, mouth = fill(points[OVAL], size), fill(points[OUTER_LIPS], size)
    brows = fill(points[BROWS[0]], size) | fill(points[BROWS[1]], size)
    lips = mouth & ~fill(points[INNER_LIPS], size)
    return {"face": face, "skin": face & ~(eyes | mouth | brows), "eyes": eyes, "lips": lips}


def eye_openness(points: Points) -> float:
    """The gap between the lids over the eye's width, for both eyes together."""
    gaps, widths = (
        sum(np.linalg.norm(np.diff(points[pair], axis=0)) for pair in pairs) for pairs in (EYELIDS, EYE_CORNERS)
    )
    return float(gaps / widths)


def mouth_gape(points: Points) -> float:
    """The gap between the lips over the mouth's width."""
    gap, width = (
        np.linalg.norm(np.diff(points[pair], axis=0)) for pair in ([UPPER_LIP_EDGE, LOWER_LIP_EDGE], MOUTH_CORNERS)
    )
    return float(gap / width)


def lip_shape(points: Points) -> Floats:
    """The lips' points about their own centre, with the eyes level and one unit apart."""
    plane = points @ (1, 1j)
    lips = plane[OUTER_LIPS + INNER_LIPS]
    lips = (lips - lips.mean()) / (plane[EYE_CORNERS[1]].mean() - plane[EYE_CORNERS[0]].mean())
    return np.concatenate([lips.real, lips.imag])
