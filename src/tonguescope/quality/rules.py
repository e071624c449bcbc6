"""Which measures of a tongue's photo make which problems. Python runs these lines, and a device their graph."""

from typing import Any, TypeAlias

# A NumPy scalar, or an array that records a graph. Both take &, | and ~, and only one takes `and`, `or` and `not`.
Scalar: TypeAlias = Any

# Each limit lies just outside what the clinics' own photos show; docs/photo-check.md has the figures.
# A tight crop hides the lips, which tell a tongue that is half out from one that is only short.
MOST_NOT_OUT, MOST_NOT_OUT_IN_TIGHT_CROP = 0.665, 0.75
SHORTEST = 0.6  # length over width; the network misses some tongues that are shorter still
TIGHT_CROP = 0.7  # the tongue's share of the photo's longer side
LEAST_SHARPNESS = 2.15
# In stops. The grade network is trained to see through the first. A cut-out's own rim often fades to black.
MOST_SHADOW, MOST_SHADOW_IN_CUT_OUT = 1.5, 2.3
CUT_OUT = 0.05  # the most that shows around the tongue, as a share of its area
SMALLEST_TONGUE = 90  # pixels
LEAST_BRIGHTNESS = 52  # sRGB
MOST_CLIPPED = 0.5
MOST_WHITE = 0.1


def tongue_faults(
    *,
    shows_top: Scalar,
    cut_off: Scalar,
    not_out: Scalar,
    elongation: Scalar,
    span: Scalar,
    shrunk_by: float,
    photo_side: Scalar,
    surround_share: Scalar,
    brightness: Scalar,
    clipped_share: Scalar,
    white_share: Scalar,
    sharpness: Scalar,
    shadow_depth: Scalar,
) -> dict[str, Scalar]:
    """Whether the photo has each problem of pose, size, focus and light."""
    dark, bright = brightness < LEAST_BRIGHTNESS, clipped_share > MOST_CLIPPED
    tight, cut_out = span > TIGHT_CROP * photo_side, surround_share < CUT_OUT
    withdrawn = (not_out > MOST_NOT_OUT_IN_TIGHT_CROP) | (~tight & (not_out > MOST_NOT_OUT))
    shaded = (shadow_depth > MOST_SHADOW_IN_CUT_OUT) | (~cut_out & (shadow_depth > MOST_SHADOW))
    return {
        # What is left of a cut tongue always looks short, and a small or badly exposed one always looks soft.
        "tongue_not_out": shows_top & (withdrawn | (elongation < SHORTEST)) & ~cut_off,
        "tongue_cut_off": cut_off,
        "too_small": span * shrunk_by < SMALLEST_TONGUE,
        "blurred": ~((span < SMALLEST_TONGUE) | dark | bright) & (sharpness < LEAST_SHARPNESS),
        "too_dark": dark,
        "too_bright": bright,
        "glare": ~bright & (white_share > MOST_WHITE),
        "shadow": shows_top & shaded,
    }
