"""The outline against each set's masks."""

import numpy as np

from benchmarks.accuracy.study import TONGUE_SETS, Study
from benchmarks.figures import mean, table
from tonguescope import Analysis
from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import share_of


def overlap(result: Analysis, truth: Mask) -> float:
    return share_of(result.tongue.mask & truth, result.tongue.mask | truth) if result.tongue else 0.0


def outlines(study: Study) -> str:
    rows = []
    for source in TONGUE_SETS:
        if examples := study.tongues(source):
            upright = [overlap(study.result(example), example.mask()) for example in examples]
            sideways = [
                overlap(
                    study.analyzer.analyze(np.rot90(e.pixels(), 1 + e.row % 3)),
                    np.rot90(e.mask(), 1 + e.row % 3),
                )
                for e in examples[:70]
            ]
            rows.append((f"`{source}`", len(examples), mean(upright), f"{min(upright):.2f}", mean(sideways)))
    return table(("set", "photos", "tongue IoU", "worst", "on its side or upside down (70 at most)"), rows)
