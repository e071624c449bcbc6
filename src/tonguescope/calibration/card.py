"""Reading the white or grey card that the user points to."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tonguescope.errors import TonguescopeError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats, Points
from tonguescope.imaging.color_spaces import tint, to_linear
from tonguescope.imaging.geometry import fill, square_matrix, transform
from tonguescope.language import Text
from tonguescope.models.scene import Scene, Sighting

CARD_SAMPLE = 0.02  # of the photo's longer side
# No lamp leaves one channel this many times another; a spot that does is not white or grey.
STRONGEST_CAST = 6.0
# Under any one lamp, a tongue or what surrounds it is redder than a card by more than this.
LEAST_REDNESS_GAP = 0.5  # stops of red against green
# A grey or blue tongue is hardly redder than a card, so a spot no redder than this is never taken for skin.
NEARLY_GRAY = 0.45
SIDE = 32  # pixels
SURE_SKIN = 2.0  # log odds

NOT_A_POINT = Text("The white card is given as one point, x and y.", "白卡的位置应是一个点，即 x 和 y。")
OUTSIDE = Text(
    "The white card's point ({x:g}, {y:g}) is outside the photo, which is {width} x {height}.",
    "白卡的位置（{x:g}, {y:g}）在照片之外，照片大小为 {width} x {height}。",
)
OVEREXPOSED = Text(
    "The white card is overexposed, so its colour is lost. Use a grey card or less light.",
    "白卡过曝，颜色已丢失。请改用灰卡或减弱光线。",
)
COLORED = Text(
    "The point ({x:g}, {y:g}) is too dark or too strongly coloured to be a white or grey card.",
    "该点（{x:g}, {y:g}）太暗或颜色太浓，不是白卡或灰卡。",
)
ON_THE_PERSON = Text(
    "The point ({x:g}, {y:g}) is not a card: it is on the tongue, or has the colour of skin.",
    "该点（{x:g}, {y:g}）不是白卡：它在舌头上，或是皮肤的颜色。",
)


def card_color(photo: Photo, scene: Scene, place: ArrayLike) -> Floats:
    """The card's colour in linear light. Raises `TonguescopeError` if the point cannot be on one."""
    try:
        x, y = point = np.asarray(place, float).reshape(2)
    except (TypeError, ValueError) as error:
        raise TonguescopeError(NOT_A_POINT, "invalid_white_card") from error

    def refusal(text: Text) -> TonguescopeError:
        return TonguescopeError(text.format(x=x, y=y, width=photo.size[0], height=photo.size[1]), "invalid_white_card")

    if not (0 <= x < photo.size[0] and 0 <= y < photo.size[1]):
        raise refusal(OUTSIDE)
    sample = photo.view(square_matrix(point, CARD_SAMPLE * max(photo.size), 0, 16), (16, 16), extend_edges=True)
    color = np.median(sample, (0, 1))
    linear = to_linear(color)
    if color.max() > 252:
        raise refusal(OVEREXPOSED)
    if color.max() < 40 or linear.max() > STRONGEST_CAST * linear.min():
        raise refusal(COLORED)
    if is_flesh(photo, scene.tongue, point, linear) if scene.tongue else is_skin(scene, point):
        raise refusal(ON_THE_PERSON)
    return linear


def is_flesh(photo: Photo, tongue: Sighting, point: Points, linear: Floats) -> bool:
    if cv2.pointPolygonTest(tongue.outline.astype(np.float32), point.tolist(), False) >= 0:
        return True
    matrix = square_matrix(tongue.outline.mean(0), 1.25 * tongue.span, 0, SIDE)
    pixels, inside = photo.view(matrix, (SIDE, SIDE)), fill(transform(matrix, tongue.outline), (SIDE, SIDE))
    reddest = max(tint(pixels, area)[0] for area in (inside, ~inside))
    return bool(np.log2(linear[0] / linear[1]) > max(reddest - LEAST_REDNESS_GAP, NEARLY_GRAY))


def is_skin(scene: Scene, point: Points) -> bool:
    skin = scene.areas["skin"]
    x, y = transform(np.linalg.inv(scene.to_photo), point).round().astype(int)
    return bool(min(x, y) >= 0 and max(x, y) < len(skin) and skin[y, x] > SURE_SKIN)
