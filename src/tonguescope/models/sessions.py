"""Running the networks in a model folder."""

import hashlib
import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.models.runtime import Runtime
from tonguescope.models.version1 import CARD_FILE, Card, read_version1

SHIPPED = Path(__file__).parent / "weights"
NETWORKS = ("frame", "crop", "face")
# The networks are too small to gain from more.
MOST_THREADS = 4


def read_manifest(folder: Path) -> Manifest:
    if (folder / MANIFEST_FILE).exists():
        return Manifest.load(folder / MANIFEST_FILE)
    if (folder / CARD_FILE).exists():
        return read_version1(folder)
    raise FormatError(f"{folder} is not a model folder: it has no {MANIFEST_FILE}.")


class Networks:
    """Each network is loaded when it is first run. Safe to share between threads."""

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, threads: int | None = None, gpu: bool = True
    ) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        self._runtime = Runtime(threads or min(os.cpu_count() or 1, MOST_THREADS), gpu)
        self._files: dict[str, Path] = {}
        self._settings = None if folder is None else self.folder.resolve(), threads, gpu
        self.custom = Manifest() if folder is None else read_manifest(self.folder)
        for name in self.custom.networks:
            if not self._file(f"{name}.onnx").is_file():
                raise FormatError(f"{self.folder} is not a model folder: it has no {name}.onnx.")

    def _file(self, name: str) -> Path:
        """The folder's own file, or else the shipped one."""
        return self.folder / name if (self.folder / name).is_file() else SHIPPED / name

    @cached_property
    def card(self) -> Card:
        return Card.load(self._file(CARD_FILE))

    @cached_property
    def versions(self) -> dict[str, str]:
        """The start of each file's SHA-256. The custom networks share one with their manifest."""
        contents = {name: self._file(f"{name}.onnx").read_bytes() for name in NETWORKS}
        contents["card"] = self._file(CARD_FILE).read_bytes()
        if self.custom.networks:
            files = (self._file(f"{name}.onnx") for name in self.custom.networks)
            contents[CUSTOM_NETWORK] = b"".join([*map(Path.read_bytes, files), self.custom.to_json()])
        return {name: hashlib.sha256(content).hexdigest()[:12] for name, content in contents.items()}

    def run(self, name: str, **inputs: Pixels | Floats) -> list[Floats]:
        if name not in self._files:
            self._files[name] = self._file(f"{name}.onnx")
        try:
            return self._runtime.run(self._files[name], inputs)
        except (InvalidArgument, ValueError) as error:
            raise FormatError(f"The files in {self.folder} do not belong together.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled_networks, (*self._settings, *self.versions.values())


@lru_cache(maxsize=4)
def unpickled_networks(folder: Path | None, threads: int | None, gpu: bool, *versions: str) -> Networks:
    """Load once in each process, though a pool sends the analyzer with every task. New `versions` load anew."""
    return Networks(folder, threads, gpu)
