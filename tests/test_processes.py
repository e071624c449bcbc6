"""The library inside other people's programs: pools of processes, forks and GPUs."""

import os
import pickle
import subprocess
import sys

import onnxruntime
import pytest
from shots import encoded

import tonguescope

POOL = """
import multiprocessing, sys, tonguescope
if __name__ == "__main__":
    here = tonguescope.analyze("photo.png")
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        assert pool.map(tonguescope.analyze, ["photo.png"] * 2) == [here] * 2
        try:
            pool.map(tonguescope.check, ["missing.png"])
        except tonguescope.PhotoError as error:
            assert error.text.zh and "missing.png" in str(error)
            print("done")
"""
FORK = """
import os, signal, sys, tonguescope
analyzer = tonguescope.Analyzer(threads=2)
here = analyzer.analyze("photo.png")
for child_works in (False, True):
    if not (child := os.fork()):
        signal.alarm(60)
        sys.exit(child_works and analyzer.analyze("photo.png") != here)
    assert os.waitpid(child, 0)[1] == 0
assert analyzer.analyze("photo.png") == here
print("done")
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def run(tmp_path, pixels):
    def run(program, *arguments):
        (tmp_path / "photo.png").write_bytes(encoded(pixels))
        (tmp_path / "program.py").write_text(program)
        return subprocess.check_output([sys.executable, "program.py", *arguments], cwd=tmp_path, text=True, timeout=150)

    return run


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=needs_fork)])
def test_a_pool_gives_the_same_results_and_errors(method, run):
    assert run(POOL, method) == "done\n"


@needs_fork
def test_a_forked_child_works_and_exits(run):
    assert run(FORK) == "done\n"


def test_a_worker_loads_the_networks_once_for_all_its_tasks():
    first, second = (pickle.loads(pickle.dumps(tonguescope.Analyzer(threads=1))) for _ in range(2))
    assert first.networks is second.networks


def test_a_gpu_that_loads_and_then_fails_is_given_up(pixels, result, monkeypatch, capfd):
    runs, real = [], onnxruntime.InferenceSession

    class Broken:
        def run(self, *arguments):
            runs.append(arguments)
            raise RuntimeError("cuDNN is missing")

    def session(model, options, providers, **settings):
        return Broken() if len(providers) > 1 else real(model, options, providers, **settings)

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    assert tonguescope.Analyzer().analyze(pixels) == result
    assert len(runs) == 1
    assert capfd.readouterr() == ("", "")


def test_a_baseline_may_be_a_path(pixels, result, tmp_path):
    result.save(tmp_path / "earlier.json")
    assert tonguescope.analyze(pixels, baseline=tmp_path / "earlier.json") == result
    with pytest.raises(tonguescope.FormatError, match="later"):
        tonguescope.analyze(pixels, baseline=str(tmp_path / "later.json"))
