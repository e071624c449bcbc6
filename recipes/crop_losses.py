"""The crop network's losses and schedule in a rebuild."""

from torch import Tensor
from torch.nn import functional

from tonguescope.learning.loop import Batch, Schedule, area_loss
from tonguescope.models.layout import AMOUNTS, CROP_MAPS, GRADES, SCORES, TINTS, score_slice

SCHEDULE = Schedule(steps=9000, batch=16, learning_rate=1.2e-3)
MAP_WEIGHTS = {
    "tongue": 5.0,
    "fissure": 1.0,
    "tooth_mark": 1.0,
    "coating": 0.8,
    "thick_coating": 0.4,
    "yellow_coating": 0.3,
    "peeled": 0.5,
}
GRADE_WEIGHTS = {
    "body_color": 0.35,
    "coating_color": 0.35,
    "fissures": 0.8,
    "tooth_marks": 0.8,
    "greasy": 0.25,
}


def crop_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    maps, score_maps, _ = outputs
    scores, target, trust = score_maps.sum((2, 3)), batch["maps"], batch["trust"]
    by_map = area_loss(maps, target, trust[..., None, None])
    losses = {name: MAP_WEIGHTS[name] * loss for name, loss in zip(CROP_MAPS, by_map, strict=True)}

    coating = CROP_MAPS.index("coating")
    excess = ((maps[:, coating].sigmoid() - target[:, coating]) * target[:, 0]).sum((1, 2)) / target[:, 0].sum((1, 2))
    losses["coverage"] = 3 * (excess.abs() * trust[:, coating]).mean()

    return losses | score_losses(scores, batch)


def score_losses(scores: Tensor, batch: Batch) -> dict[str, Tensor]:
    losses = {}
    for name, grades in zip(GRADES, batch["grades"].T, strict=True):
        entropy = functional.cross_entropy(
            scores[:, score_slice(name)], grades, ignore_index=-1, label_smoothing=0.04, reduction="none"
        )
        losses[name] = GRADE_WEIGHTS[name] * entropy.mean()
    amounts = batch["amounts"]
    error = functional.smooth_l1_loss(
        scores[:, [SCORES.index(name) for name in AMOUNTS]], amounts, reduction="none", beta=0.5
    )
    losses["amounts"] = (error * (amounts >= 0) * error.new_tensor([0.4, 1.5, 0.6])).sum(1).mean()
    tints = batch["tints"]
    error = functional.smooth_l1_loss(scores[:, -len(TINTS) :], tints.nan_to_num(), reduction="none", beta=0.3)
    losses["tints"] = (error * tints.isfinite() * error.new_tensor([0.6, 0.3, 0.3, 0.9])).sum(1).mean()
    return losses
