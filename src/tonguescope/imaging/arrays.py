"""Names for the arrays that pass between modules.

OpenCV's stubs do not carry element types, so these say what an array holds without enforcing it.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]  # height × width × 3, uint8, sRGB
Mask: TypeAlias = NDArray[Any]  # height × width, bool
Floats: TypeAlias = NDArray[Any]
Points: TypeAlias = NDArray[Any]  # n × 2, as x and y; whole numbers are pixel centres
Affine: TypeAlias = NDArray[Any]  # 3 × 3, acting on (x, y, 1)
