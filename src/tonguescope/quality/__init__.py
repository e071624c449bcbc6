"""Whether a photo is usable, and why not."""

import cv2
import numpy as np

from tonguescope.calibration.correction import Correction
from tonguescope.calibration.reference import USUAL_SKIN_TINT, USUAL_TONGUE_TINT
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import tint
from tonguescope.imaging.geometry import fill, transform
from tonguescope.models.scene import Scene, Sighting
from tonguescope.quality import image
from tonguescope.quality.framing import is_cut_off
from tonguescope.quality.image import Patch
from tonguescope.quality.rules import LEAST_BRIGHTNESS, MOST_CLIPPED, tongue_faults
from tonguescope.quality.shadow import shadow_depth
from tonguescope.result import Quality
from tonguescope.segmentation.face.sighting import FaceSighting
from tonguescope.segmentation.face.state import FaceState
from tonguescope.segmentation.tongue.crop import crop_matrix, surround_of

TONGUE_PATCH, FACE_PATCH = 160, 96  # pixels
PATCH_FILL = 0.8
PATCH_EROSION = 11  # pixels; the rough outline's doubtful rim is left out
THUMBNAIL = 32  # pixels, for a photo with no tongue or face
# Each limit lies just outside what the clinics' own photos show; docs/photo-check.md has the figures.
SMALLEST_EYE_GAP = 24
LEAST_FRAME_SHARPNESS = 1.6  # under this, blur may be why no tongue is found
# Between these probabilities of a raised tongue, the user's word for the side stands. The network learned from
# composed undersides and is less sure of real ones, but 999 tops in 1,000 stay under the second.
SURELY_TOP, SURELY_RAISED = 0.03, 0.07
BLANK_WHITE = 0.9  # of a photo with no tongue or face
SOMEONE_ABOVE = 0.98  # mouths and faces score over this, and a foot or a hand over 0.5
LEAST_STRUCTURE = 0.008
LEAST_COLORFULNESS = 1.0
STRONG_CAST = np.array([1.25, 0.7])  # stops of red and of blue against green
SHARED_CAST = 0.85  # how much of a strong cast the tongue must show, in the direction of the skin's
VIVIDNESS = (0.65, 1.1)  # of the usual tints
# With no tongue to compare, a warm lamp and deep brown skin look alike, and skin must never be refused.
SKIN_TONE_LEEWAY = 2.5


def judge(
    photo: Photo,
    scene: Scene,
    face: FaceState | None,
    correction: Correction,
    whole_face: bool,
    underside: bool = False,
) -> Quality:
    """Name every problem with a photo."""
    codes = face_problems(face, whole_face, scene.tongue is not None)
    if scene.tongue:
        codes |= tongue_problems(photo, scene.tongue, correction, underside)
        codes |= codes_of(several_tongues=scene.other_tongues > 0)
    elif face:
        codes |= {"tongue_not_out"} | portrait_problems(photo, face.sighting, correction)
    else:
        codes |= empty_problems(photo, scene)
    if correction.color.method in ("chart", "white"):
        codes.discard("color_cast")
    return Quality.of(codes)


def face_problems(face: FaceState | None, whole_face: bool, has_tongue: bool) -> set[str]:
    if face is None:
        return {"no_face"} if whole_face else set()
    return codes_of(
        # A tongue says whose photo it is.
        several_faces=face.sighting.others > 0 and (whole_face or not has_tongue),
        eyes_closed=whole_face and not face.eyes_open,
        smiling=whole_face and face.smiling,
    )


def codes_of(**faults: bool | np.bool_) -> set[str]:
    return {code for code, fault in faults.items() if fault}


def tongue_patch(photo: Photo, tongue: Sighting) -> Patch:
    matrix = crop_matrix(tongue.outline, tongue.lean, TONGUE_PATCH, PATCH_FILL)
    pixels = photo.view(matrix, (TONGUE_PATCH, TONGUE_PATCH))
    inside = fill(transform(matrix, tongue.outline), (TONGUE_PATCH, TONGUE_PATCH))
    # Where the photo ends is no detail of the tongue's.
    inside &= cv2.extractChannel(pixels, 0) > 0
    return Patch(
        pixels,
        cv2.erode(inside.view(np.uint8), np.ones((PATCH_EROSION,) * 2, np.uint8)).view(bool),
        surround_of(pixels, inside),
    )


def tongue_problems(photo: Photo, tongue: Sighting, correction: Correction, underside: bool) -> set[str]:
    patch, raised = tongue_patch(photo, tongue), tongue.raised
    wrong_side = raised is not None and (raised < SURELY_TOP if underside else raised > SURELY_RAISED)
    faults = tongue_faults(
        shows_top=np.bool_(not (underside or wrong_side)),
        cut_off=np.bool_(is_cut_off(tongue, photo.whole)),
        not_out=np.float64(tongue.not_out),
        # The user's own outline vouches for the tongue's being out.
        elongation=np.inf if tongue.exact else tongue.length / (tongue.width + 1e-9),
        span=np.float64(tongue.span),
        shrunk_by=photo.shrunk_by,
        photo_side=np.ptp(photo.whole, axis=0).max(),
        surround_share=np.float64(np.count_nonzero(patch.surround) / (np.count_nonzero(patch.subject) + 1e-9)),
        brightness=np.float64(image.brightness(patch)),
        clipped_share=np.float64(image.clipped_share(patch)),
        white_share=image.white_share(patch),
        sharpness=image.sharpness(patch),
        shadow_depth=np.float64(shadow_depth(patch)),
    )
    return color_problems(patch, USUAL_TONGUE_TINT, correction) | codes_of(wrong_side=wrong_side, **faults)


def portrait_problems(photo: Photo, face: FaceSighting, correction: Correction) -> set[str]:
    matrix = face.crop_matrix(FACE_PATCH)
    pixels = photo.view(matrix, (FACE_PATCH, FACE_PATCH))
    inside = fill(transform(matrix, face.outline), (FACE_PATCH, FACE_PATCH))
    patch = Patch(pixels, inside, inside)
    return color_problems(patch, USUAL_SKIN_TINT, correction, SKIN_TONE_LEEWAY) | codes_of(
        too_small=face.eye_gap * photo.shrunk_by < SMALLEST_EYE_GAP,
        # By the brightest parts (eyes, teeth, highlights), so that dark skin is not taken for poor light.
        too_dark=np.quantile(pixels[inside].max(1), 0.99) < 1.3 * LEAST_BRIGHTNESS,
        too_bright=image.clipped_share(patch) > MOST_CLIPPED,
    )


def whole_patch(photo: Photo, side: int) -> Patch:
    pixels, _ = photo.window(photo.whole, side)
    everything = np.ones(pixels.shape[:2], bool)
    return Patch(pixels, everything, everything)


def empty_problems(photo: Photo, scene: Scene) -> set[str]:
    """With no tongue or whole face: whether part of a face shows, and exposure or blur so bad that it may be why."""
    patch = whole_patch(photo, THUMBNAIL)
    # To the network, a bare wall or a covered lens could as well be a patch of skin.
    someone = scene.presence["face"] > SOMEONE_ABOVE and image.structure(patch) > LEAST_STRUCTURE
    blurred = someone and image.sharpness(whole_patch(photo, TONGUE_PATCH)) < LEAST_FRAME_SHARPNESS
    return codes_of(
        tongue_not_out=someone and not blurred,
        blurred=blurred,
        no_face=not someone,
        too_dark=patch.pixels.max() < LEAST_BRIGHTNESS,
        too_bright=image.white_share(patch) > BLANK_WHITE,
    )


def cast_of(seen: Floats, usual: Floats) -> Floats:
    """What a duller or more vivid camera would not explain, in strong casts."""
    seen, usual = seen / STRONG_CAST, usual / STRONG_CAST
    return np.asarray(seen - np.clip(seen @ usual / (usual @ usual), *VIVIDNESS) * usual)


def color_problems(patch: Patch, usual: Floats, correction: Correction, leeway: float = 1) -> set[str]:
    if image.colorfulness(patch) < LEAST_COLORFULNESS:
        return {"not_color"}
    pixels = correction.apply(patch.pixels)
    subject = cast_of(tint(pixels, patch.subject), usual)
    skin = cast_of(tint(pixels, patch.surround), USUAL_SKIN_TINT)
    # A lamp tints the skin as well; a purple or yellow tongue does not.
    return codes_of(color_cast=np.linalg.norm(skin) > leeway and subject @ skin / np.linalg.norm(skin) > SHARED_CAST)
