"""Running the networks in a model folder."""

import hashlib
import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.language import Text
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.models.runtime import Runtime
from tonguescope.models.version1 import CARD_FILE, is_released_copy, read_version1

SHIPPED = Path(__file__).parent / "weights"
NETWORKS = ("frame", "crop", "grade", "face", "face_detector", "face_mesh")
# The networks are too small to gain from more.
MOST_THREADS = 4


def lacking(folder: Path, file: str) -> FormatError:
    text = Text("{folder} is not a model folder: it has no {file}.", "{folder} 不是模型文件夹：其中没有 {file}。")
    return FormatError(text.format(folder=folder, file=file), "not_a_model")


def read_manifest(folder: Path) -> Manifest:
    if (folder / MANIFEST_FILE).exists():
        return Manifest.load(folder / MANIFEST_FILE)
    if (folder / CARD_FILE).exists():
        return read_version1(folder)
    raise lacking(folder, MANIFEST_FILE)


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
            if not self.file(f"{name}.onnx").is_file():
                raise lacking(self.folder, f"{name}.onnx")

    def file(self, name: str) -> Path:
        """The folder's own file, or else the shipped one."""
        file = self.folder / name
        return file if self.folder != SHIPPED and file.is_file() and not is_released_copy(file) else SHIPPED / name

    @cached_property
    def shipped(self) -> Manifest:
        return read_manifest(SHIPPED)

    @cached_property
    def manifest(self) -> Manifest:
        """The folder's manifest over the shipped one."""
        return self.custom.over(self.shipped)

    @cached_property
    def versions(self) -> dict[str, str]:
        """The start of each file's SHA-256. `card` is the manifest's, and the custom networks share one."""
        contents = {name: self.file(f"{name}.onnx").read_bytes() for name in NETWORKS}
        contents["card"] = self.manifest.to_json()
        if self.custom.networks:
            contents[CUSTOM_NETWORK] = b"".join(self.file(f"{n}.onnx").read_bytes() for n in self.custom.networks)
        return {name: hashlib.sha256(content).hexdigest()[:12] for name, content in contents.items()}

    def run(self, name: str, **inputs: Pixels | Floats) -> list[Floats]:
        if name not in self._files:
            self._files[name] = self.file(f"{name}.onnx")
        try:
            return self._runtime.run(self._files[name], inputs)
        except (InvalidArgument, ValueError) as error:
            raise self.mismatch() from error

    def mismatch(self) -> FormatError:
        text = Text("The files in {folder} do not belong together.", "{folder} 中的文件不属于同一个模型。")
        return FormatError(text.format(folder=self.folder), "mismatched_model")

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled_networks, (*self._settings, *self.versions.values())


@lru_cache(maxsize=4)
def unpickled_networks(folder: Path | None, threads: int | None, gpu: bool, *versions: str) -> Networks:
    """Load once in each process, though a pool sends the analyzer with every task. New `versions` load anew."""
    return Networks(folder, threads, gpu)
