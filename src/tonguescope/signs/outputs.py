"""What the networks give for one tongue, under the names by which heads read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tonguescope.calibration.correction import Correction
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_linear
from tonguescope.models.heads import Camera, Head, Prediction, SoftmaxHead, quick_scores
from tonguescope.models.layout import GRADE_SCORES
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.custom_view import CustomView, view_with_custom
from tonguescope.segmentation.tongue.surface import map_surface
from tonguescope.segmentation.tongue.view import TongueView, view_tongue


def color_stops(lab: Floats) -> tuple[float, float, float]:
    """A colour in stops, which a lamp only shifts: green against white, then red and blue against green."""
    red, green, blue = np.log2(lab_to_linear(lab).clip(1e-3)).tolist()
    return green, red - green, blue - green


class TongueFeatures(dict[str, float]):
    """The networks' scores by name. Measured colours and extents are added when a head first asks for one."""

    def __init__(self, view: TongueView, score_maps: dict[str, Floats]) -> None:
        super().__init__({name: float(cells.sum()) for name, cells in score_maps.items()})
        self.view = view

    def __missing__(self, name: str) -> float:
        surface = map_surface(self.view)
        more: dict[str, float] = {
            f"{kind}_extent": float(self.view.probability(kind).sum()) ** 0.5 for kind in self.view.logits
        }
        for part, lab in (("body", surface.body_lab), ("coating", surface.coating_lab)):
            more |= zip((f"{part}_level", f"{part}_red", f"{part}_blue"), color_stops(lab), strict=True)
        self.update(more)
        return more[name]


@dataclass(frozen=True)
class TongueOutputs:
    view: TongueView
    custom: CustomView | None
    networks: Networks
    correction: Correction

    @cached_property
    def score_maps(self) -> dict[str, Floats]:
        """Each score of the crop and grade networks, as a grid over the crop that sums to it."""
        mask = self.view.mask.astype(np.float32)[None, None]
        (maps,) = self.networks.run("grade", image=self.view.crop[None], mask=mask)
        if len(maps[0]) != len(GRADE_SCORES):
            raise self.networks.mismatch()
        return self.view.score_maps | dict(zip(GRADE_SCORES, maps[0], strict=True))

    @cached_property
    def features(self) -> TongueFeatures:
        return TongueFeatures(self.view, self.score_maps)

    @cached_property
    def camera(self) -> Camera:
        if self.correction.gives_true_color:
            return "true_color"
        device = self.networks.manifest.rated_device
        return "rated" if device and device.holds(self.features) else "unknown"

    def predict(self, head: Head, camera: Camera, measurements: dict[str, float]) -> Prediction:
        """Give a head the outputs that it reads."""
        try:
            if not isinstance(head, SoftmaxHead):
                return head.predict(self.features, camera)
            if self.custom and not head.measurements:
                return head.predict(self.custom.grades[head.index : head.index + len(head.values)].astype(float))
            row = np.array([[measurements.get(name, usual) for name, usual in head.measurements.items()]], np.float32)
            return head.predict(quick_scores(self.networks.run(head.network, measurements=row)[1][0]).astype(float))
        except (IndexError, KeyError, ValueError) as error:
            raise self.networks.mismatch() from error


def run_networks(networks: Networks, photo: Photo, sighting: Sighting, correction: Correction) -> TongueOutputs:
    """Cut the tongue out and outline it. The grade network runs when its scores are first read."""
    custom = view_with_custom(networks, photo, sighting, correction.apply)
    if custom and networks.manifest.outline:
        sighting = custom.outlined(sighting)
    return TongueOutputs(view_tongue(networks, photo, sighting, correction.apply), custom, networks, correction)
