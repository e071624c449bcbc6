"""Found boxes against true ones, scored by COCO's own evaluator at IoU 0.5."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from tonguescope.imaging.arrays import Floats

Boxes = Sequence[Sequence[float]] | Floats  # left, top, right, bottom
Detection = tuple[float, bool]  # a found box's score, and whether it matched a true one
RECALLS = np.linspace(0, 1, 101)


def as_coco(boxes: Boxes) -> COCO:
    """One photo's boxes, best first, as a COCO data set."""
    common = {"image_id": 0, "category_id": 0, "area": 1, "iscrowd": 0}
    instances = [
        common | {"id": number, "score": -number, "bbox": [left, top, right - left, bottom - top]}
        for number, (left, top, right, bottom) in enumerate(boxes, 1)
    ]
    coco = COCO()
    coco.dataset = {"images": [{"id": 0}], "categories": [{"id": 0}], "annotations": instances}
    coco.createIndex()
    return coco


def evaluated(found: Boxes, truth: Boxes, most: int) -> COCOeval:
    """Run the evaluator on one photo, with up to `most` boxes of any size. It prints as it goes."""
    evaluator = COCOeval(as_coco(truth), as_coco(found), "bbox")
    vars(evaluator.params).update(iouThrs=np.array([0.5]), recThrs=RECALLS, areaRng=[[0, 1]], maxDets=[most])
    evaluator.evaluate()
    return evaluator


def match_boxes(found: Boxes, truth: Boxes) -> list[int | None]:
    """For each found box, given best first, the index of the true box that it matches, if any."""
    if not len(found):
        return []
    with redirect_stdout(io.StringIO()):
        (photo,) = evaluated(found, truth, len(found)).evalImgs
    return [int(number) - 1 if number else None for number in photo["dtMatches"][0]]


def precision_curve(detections: Sequence[Detection], positives: int) -> Floats:
    """The interpolated precision at each of RECALLS. NaN if there is no true box."""
    if not positives:
        return np.full_like(RECALLS, np.nan)
    scores, matched = np.reshape(detections, (-1, 2)).T
    with redirect_stdout(io.StringIO()):
        # The boxes are matched already, so that a bootstrap need not do it again for every resample.
        evaluator = evaluated([], [(0, 0, 1, 1)], len(scores))
        evaluator.evalImgs[0].update(
            dtScores=scores, dtMatches=matched[None], dtIgnore=np.zeros((1, len(scores))), gtIgnore=np.zeros(positives)
        )
        evaluator.accumulate()
    return np.ravel(evaluator.eval["precision"])


def average_precision(detections: Sequence[Detection], positives: int) -> float:
    """AP50."""
    return float(precision_curve(detections, positives).mean())


def best_threshold(detections: Sequence[Detection], positives: int) -> float:
    """The score threshold with the best F2, since a missed mark costs more than a false one."""
    ranked = sorted(detections, key=lambda pair: -pair[0])
    hits = np.cumsum([hit for _, hit in ranked])
    return ranked[int((hits / (4 * positives + np.arange(1, len(hits) + 1))).argmax())][0]
