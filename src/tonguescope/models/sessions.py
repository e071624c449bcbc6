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
from tonguescope.models.card import CARD_FILE, Card
from tonguescope.models.own import OWN_FILE, OWN_NETWORK, OwnCard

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
        # A folder that lacks this card has no model of the user's own.
        self.own = OwnCard.load(self.folder / OWN_FILE) if (self.folder / OWN_FILE).exists() else OwnCard()
        for file in (*self._files(), *self._own_files()):
            if folder is not None and not file.is_file():
                raise FormatError(f"{self.folder} is not a model folder: it has no {file.name}.")

    def _files(self) -> list[Path]:
        return [*(self.folder / f"{name}.onnx" for name in NETWORKS), self.folder / CARD_FILE]

    def _own_files(self) -> list[Path]:
        names = self.own.networks
        return [*(self.folder / f"{name}.onnx" for name in names), self.folder / OWN_FILE] if names else []

    @cached_property
    def card(self) -> Card:
        return Card.load(self.folder / CARD_FILE)

    @cached_property
    def versions(self) -> dict[str, str]:
        """The start of each file's SHA-256. The files of a user's own model share one."""
        groups = {file.stem: [file] for file in self._files()} | {OWN_NETWORK: self._own_files()}
        return {
            name: hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
            for name, files in groups.items()
            if files
        }

    def run(self, name: str, **inputs: Pixels | Floats) -> list[Floats]:
        with self._loading:
            if name not in self._sessions:
                self._sessions[name] = self._load(self.folder / f"{name}.onnx")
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
