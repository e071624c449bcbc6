"""Times the published networks and SAM for speed.py, in a process of its own so that torch stays out of that one.

Speed does not depend on the weights, so none are downloaded.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import SamConfig, SamModel

from benchmarks.published.architectures import build
from benchmarks.timing import medians
from tonguescope.learning.export import export

folder, threads = Path(sys.argv[1]), int(sys.argv[2])
for name, side in (("ResNet-34", 224), ("U-Net", 512), ("ResNet-34", 416)):
    export(build(name), {"image": np.zeros((1, side, side, 3), np.uint8)}, ("scores",), folder / f"{name} {side}.onnx")
torch.set_num_threads(threads)
sam, image, box = SamModel(SamConfig()).eval(), torch.rand(1, 3, 1024, 1024), torch.tensor([[[200.0, 200, 800, 900]]])
with torch.inference_mode():
    print(medians({"SAM": lambda: sam(image, input_boxes=box)}, 1, 2)["SAM"])
