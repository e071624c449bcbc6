"""Running ONNX files, on a GPU where there is a working one."""

import ctypes
import os
import threading
import weakref
from contextlib import nullcontext, suppress
from pathlib import Path

import onnxruntime

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.language import Text

CPU, DIRECTML = "CPUExecutionProvider", "DmlExecutionProvider"
# Named one by one, because ONNX Runtime also lists a provider that calls a cloud service.
GPUS: dict[str, dict[str, str]] = {
    # Full precision keeps the CPU's answers, and a search of every algorithm would slow the start.
    "CUDAExecutionProvider": {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"},
    DIRECTML: {},
}
NOT_ONNX = Text("Cannot read {file}: it is not an ONNX network.", "无法读取 {file}：它不是 ONNX 网络。")

# For a program that imported ONNX Runtime before tonguescope could set the variable.
onnxruntime.disable_telemetry_events()


class Runtime:
    """Loads each file when it is first run. Safe to share between threads, and to fork."""

    def __init__(self, threads: int, gpu: bool) -> None:
        self._threads = threads
        self._gpu = next((name for name in GPUS if gpu and name in onnxruntime.get_available_providers()), None)
        self._start_empty()
        RUNTIMES.add(self)

    def _start_empty(self) -> None:
        self._sessions: dict[tuple[Path, str | None], onnxruntime.InferenceSession] = {}
        self._loading = threading.Lock()
        # DirectML takes one run at a time.
        self._gpu_turn = threading.Lock() if self._gpu == DIRECTML else nullcontext()

    def abandon_sessions(self) -> None:
        """Start afresh in a forked child. Freeing a session there would wait forever for the parent's threads."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._sessions))
        if self._sessions:
            self._gpu = None  # a GPU that the parent has opened cannot be used after a fork
        self._start_empty()

    def run(self, file: Path, inputs: dict[str, Pixels | Floats]) -> list[Floats]:
        """Run a network. Once the GPU has failed, at loading or at running, the CPU does all the work."""
        outputs: list[Floats]
        if gpu := self._gpu:
            # The build has it, but the card, its driver, a library or its memory may be lacking.
            with suppress(Exception), self._gpu_turn:
                outputs = self._session(file, gpu).run(None, inputs)
                return outputs
            self._gpu = None
        outputs = self._session(file, None).run(None, inputs)
        return outputs

    def _session(self, file: Path, gpu: str | None) -> onnxruntime.InferenceSession:
        with self._loading:
            if (file, gpu) not in self._sessions:
                self._sessions[file, gpu] = self._load(file, gpu)
            return self._sessions[file, gpu]

    def _load(self, file: Path, gpu: str | None) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 4
        options.enable_mem_pattern = gpu != DIRECTML
        # Idle workers would otherwise spin on the cores that OpenCV and the next network need.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        network, providers = file.read_bytes(), [(gpu, GPUS[gpu]), CPU] if gpu else [CPU]
        try:
            # Its own fallback would print to standard output, in the middle of a program's JSON.
            return onnxruntime.InferenceSession(network, options, providers, enable_fallback=False)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise FormatError(NOT_ONNX.format(file=str(file))) from error


RUNTIMES: weakref.WeakSet[Runtime] = weakref.WeakSet()


def abandon_all_sessions() -> None:
    for runtime in RUNTIMES:
        runtime.abandon_sessions()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=abandon_all_sessions)
