"""The steps around the networks: graphs with no weights, which the files for a device hold too.

They are written in recipes/graphs, and serve every model folder.
"""

from functools import cache
from pathlib import Path

import numpy as np

from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.models.runtime import Runtime

STEPS = Path(__file__).parent
# They are too small to gain from a second thread or a GPU.
RUNTIME = Runtime(threads=1, gpu=False)


@cache
def step_file(name: str) -> Path:
    return STEPS / f"{name}.onnx"


def run_step(name: str, **inputs: Pixels | Floats | float) -> list[Floats]:
    """Run a step. Everything but pixels goes in as float32."""
    arrays = {key: np.asarray(value) for key, value in inputs.items()}
    feeds = {key: a if a.dtype == np.uint8 else a.astype(np.float32, copy=False) for key, a in arrays.items()}
    return RUNTIME.run(step_file(name), feeds)
