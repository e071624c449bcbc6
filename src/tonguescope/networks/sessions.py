"""Running the networks in a model folder."""

import hashlib
import os
import threading
from functools import cached_property
from pathlib import Path

import onnxruntime

from tonguescope.arrays import Floats, Pixels
from tonguescope.errors import FormatError
from tonguescope.networks.card import CARD_FILE, Card

SHIPPED = Path(__file__).parent / "weights"
NETWORKS = ("frame", "crop", "face")
# The networks are too small to gain from more.
MOST_THREADS = 4

# For a program that imported ONNX Runtime before tonguescope could set the variable.
onnxruntime.disable_telemetry_events()


class Networks:
    """Each network is loaded when it is first run. Safe to share between threads."""

    def __init__(self, folder: str | os.PathLike[str] | None = None, threads: int | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        self._threads = threads or min(os.cpu_count() or 1, MOST_THREADS)
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        self._loading = threading.Lock()
        for file in self._files():
            if folder is not None and not file.is_file():
                raise FormatError(f"{self.folder} is not a model folder: it has no {file.name}.")

    def _files(self) -> list[Path]:
        return [*(self.folder / f"{name}.onnx" for name in NETWORKS), self.folder / CARD_FILE]

    @cached_property
    def card(self) -> Card:
        return Card.load(self.folder / CARD_FILE)

    @cached_property
    def versions(self) -> dict[str, str]:
        """The start of each file's SHA-256."""
        return {file.stem: hashlib.sha256(file.read_bytes()).hexdigest()[:12] for file in self._files()}

    def run(self, name: str, pictures: Pixels) -> list[Floats]:
        with self._loading:
            if name not in self._sessions:
                self._sessions[name] = self._load(self.folder / f"{name}.onnx")
        outputs: list[Floats] = self._sessions[name].run(None, {"image": pictures})
        return outputs

    def _load(self, file: Path) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 4
        # Idle workers would otherwise spin on the cores that OpenCV and the next network need.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(file.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise FormatError(f"Cannot read {file}: it is not an ONNX network.") from error
