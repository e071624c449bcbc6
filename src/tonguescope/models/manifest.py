"""The manifest of a model folder: the findings, marks and outline that its networks give."""

from dataclasses import dataclass, field, replace

import numpy as np

from tonguescope.models.heads import CUSTOM_NETWORK, Features, Head, Scale, SoftmaxHead
from tonguescope.stored import Stored

MANIFEST_FILE = "manifest.json"
BOX_STRIDE = 4  # pixels of the crop to a cell of the `centres` and `extents` maps


@dataclass(frozen=True)
class Detector:
    index: int  # its channel in `centres`
    least_score: float = 0.05


@dataclass(frozen=True)
class Ellipsoid:
    """The range of some features on one device."""

    inputs: tuple[str, ...]
    centre: tuple[float, ...]
    precision: tuple[tuple[float, ...], ...]

    def holds(self, features: Features) -> bool:
        offset = np.array([features[name] for name in self.inputs]) - self.centre
        return bool(offset @ np.array(self.precision) @ offset <= 1)


@dataclass(frozen=True)
class Manifest(Stored):
    """Whatever a folder's manifest or files lack comes from the shipped folder."""

    FORMAT = "tonguescope model"
    VERSION = 2

    heads: dict[str, Head] = field(default_factory=dict)  # by finding
    detectors: dict[str, Detector] = field(default_factory=dict)  # by kind of mark
    outline: bool = False  # the custom network outlines the tongue
    seen: tuple[str, ...] = ()  # the start of each training photo's SHA-256, so that none is tested on
    rated_device: Scale | Ellipsoid | None = None  # tells photos from the device whose photos people graded
    typical_tongue: tuple[float, ...] = ()  # those photos' summary in true colour, which estimated profiles aim at
    patients: tuple[str, ...] = ()  # a salted hash of each training patient's id, so that none is tested on

    @property
    def custom_heads(self) -> dict[str, SoftmaxHead]:
        """The heads that have a network of their own."""
        return {name: head for name, head in self.heads.items() if isinstance(head, SoftmaxHead)}

    @property
    def networks(self) -> list[str]:
        names = {head.network for head in self.custom_heads.values()}
        return sorted(names | {CUSTOM_NETWORK} if self.detectors or self.outline else names)

    @property
    def from_measurements(self) -> list[str]:
        """The findings that are classified from the measurements, and not from the picture."""
        return [name for name, head in self.custom_heads.items() if head.measurements]

    def over(self, base: "Manifest") -> "Manifest":
        """This manifest, with whatever it lacks taken from another."""
        return replace(
            self,
            heads=base.heads | self.heads,
            rated_device=self.rated_device or base.rated_device,
            typical_tongue=self.typical_tongue or base.typical_tongue,
        )
