"""The manifest of a model folder: the findings, marks and outline that its networks give."""

from dataclasses import dataclass, field

from tonguescope.models.heads import CUSTOM_NETWORK, Head
from tonguescope.stored import Stored

MANIFEST_FILE = "manifest.json"
BOX_STRIDE = 4  # pixels of the crop to a cell of the `centres` and `extents` maps


@dataclass(frozen=True)
class Detector:
    index: int  # its channel in `centres`
    least_score: float = 0.05


@dataclass(frozen=True)
class Manifest(Stored):
    """Whatever a folder's manifest or files lack comes from the shipped folder."""

    FORMAT = "tonguescope model"
    VERSION = 2

    heads: dict[str, Head] = field(default_factory=dict)  # by finding
    detectors: dict[str, Detector] = field(default_factory=dict)  # by kind of mark
    outline: bool = False  # the custom network outlines the tongue
    seen: tuple[str, ...] = ()  # the start of each training photo's SHA-256, so that none is tested on

    @property
    def networks(self) -> list[str]:
        names = {head.network for head in self.heads.values()}
        return sorted(names | {CUSTOM_NETWORK} if self.detectors or self.outline else names)

    @property
    def from_measurements(self) -> list[str]:
        """The findings that are classified from the measurements, and not from the picture."""
        return [name for name, head in self.heads.items() if head.measurements]
