"""Running the networks in a model folder."""

import hashlib
import os
import threading
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path

import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.models.version1 import CARD_FILE, Card, read_version1

SHIPPED = Path(__file__).parent / "weights"
NETWORKS = ("frame", "crop", "face")
# The networks are too small to gain from more.
MOST_THREADS = 4
CPU, DIRECTML = "CPUExecutionProvider", "DmlExecutionProvider"
# Named one by one, because ONNX Runtime also lists a provider that calls a cloud service.
GPUS: dict[str, dict[str, str]] = {
    # Full precision keeps the CPU's answers, and a search of every algorithm would slow the start.
    "CUDAExecutionProvider": {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"},
    DIRECTML: {},
}

# For a program that imported ONNX Runtime before tonguescope could set the variable.
onnxruntime.disable_telemetry_events()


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
        self._threads = threads or min(os.cpu_count() or 1, MOST_THREADS)
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        self._gpu = next((name for name in GPUS if gpu and name in onnxruntime.get_available_providers()), None)
        self._loading = threading.Lock()
        # DirectML takes one run at a time.
        self._running = threading.Lock() if self._gpu == DIRECTML else nullcontext()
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
        with self._loading:
            if name not in self._sessions:
                self._sessions[name] = self._load(self._file(f"{name}.onnx"))
        try:
            with self._running:
                outputs: list[Floats] = self._sessions[name].run(None, inputs)
        except (InvalidArgument, ValueError) as error:
            raise FormatError(f"The files in {self.folder} do not belong together.") from error
        return outputs

    def _load(self, file: Path) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 4
        # Idle workers would otherwise spin on the cores that OpenCV and the next network need.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Its own fallback would print to standard output, in the middle of a program's JSON.
        session = partial(onnxruntime.InferenceSession, file.read_bytes(), options, enable_fallback=False)
        if self._gpu:
            options.enable_mem_pattern = self._gpu != DIRECTML
            with suppress(Exception):  # the build has it, but this machine lacks the card or its driver
                return session([(self._gpu, GPUS[self._gpu]), CPU])
        try:
            return session([CPU])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise FormatError(f"Cannot read {file}: it is not an ONNX network.") from error
