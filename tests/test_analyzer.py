import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shots import overlap, values

import tonguescope
from tonguescope import Analysis, FormatError
from tonguescope.imaging.color_spaces import relight
from tonguescope.signs import FINDINGS, MEASUREMENTS
from tonguescope.signs.research import research_dictionary

STORED = Path(__file__).parent / "stored"


def test_the_outline_matches_the_drawn_tongue(canvas, result):
    assert result.quality.ok
    assert result.tongue.mask.dtype == bool
    assert overlap(result.tongue.mask, canvas.tongue[:, 60:]) > 0.975


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_photo_on_its_side_gives_the_same_result(quarters, pixels, result):
    turned = tonguescope.analyze(np.rot90(pixels, quarters))
    assert overlap(turned.tongue.mask, np.rot90(result.tongue.mask, quarters)) > 0.98
    assert values(turned) == values(result)


def test_a_tongue_a_tenth_of_the_frame_is_found(pixels, result):
    scene = np.full((3000, 4200, 3), 120, np.uint8)
    window = np.s_[900 : 900 + pixels.shape[0], 2500 : 2500 + pixels.shape[1]]
    scene[window] = pixels
    found = tonguescope.analyze(scene)
    assert found.quality.ok
    assert overlap(found.tongue.mask[window], result.tongue.mask) > 0.97


def test_dimmer_tinted_light_keeps_the_findings(pixels, result):
    assert values(tonguescope.analyze(relight(pixels, (0.45, 0.43, 0.41)))) == values(result)


def test_findings_are_consistent(result):
    assert set(result.findings) == {name for name, term in FINDINGS.items() if term.part == "tongue"}
    for name, finding in result.findings.items():
        assert finding.candidates[0] == finding.value
        assert set(finding.candidates) <= set(FINDINGS[name].values)
        assert (finding.probabilities is None) == (finding.evidence == "measured")
        if finding.probabilities:
            assert sum(finding.probabilities.values()) == pytest.approx(1, abs=1e-4)
            assert max(finding.probabilities, key=finding.probabilities.get) == finding.value


def test_a_result_loads_back_whole(pixels):
    result = tonguescope.analyze(pixels, research=True, heat_maps=True)
    loaded = Analysis.from_dict(json.loads(json.dumps(result.to_dict(), allow_nan=False)))
    assert loaded == result
    assert np.array_equal(loaded.tongue.mask, result.tongue.mask)
    assert set(loaded.models) == {"tonguescope", "frame", "crop", "grade", "face", "face_detector", "face_mesh", "card"}


def test_a_version_1_result_opens_and_its_ordinary_greasiness_is_no_sign():
    stored = json.loads((STORED / "result-1.json").read_text(encoding="utf-8"))
    assert (stored["findings"]["greasiness"]["value"], stored["measurements"]["red_tip"]) == ("mild", 0)
    loaded = Analysis.from_dict(stored).to_dict()
    greasiness, red_tip = (loaded["findings"].pop(name) for name in ("greasiness", "red_tip"))
    assert (greasiness["value"], greasiness["candidates"][0], red_tip["value"]) == ("none", "none", "none")
    assert sum(greasiness["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert loaded["measurements"].pop("greasiness_index") < 1
    del stored["findings"]["greasiness"], stored["measurements"]["red_tip"], stored["measurements"]["greasiness_index"]
    assert loaded == stored | {"version": 2, "burst": None, "color": stored["color"] | {"unused_chart": None}}


def test_a_version_1_finding_whose_name_became_ours_keeps_its_values():
    stored = json.loads((STORED / "result-1.json").read_text(encoding="utf-8"))
    stored["findings"]["red_tip"] = {"value": "yes", "candidates": ["yes"], "probabilities": None, "evidence": "rated"}
    findings = Analysis.from_dict(stored).findings
    assert (findings["own_red_tip"].value, findings["red_tip"].value) == ("yes", "none")


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"version": 3}, "upgrade"), ({"format": "x"}, "not a"), ({"marks": 3}, "damaged at marks")],
)
def test_a_foreign_result_is_refused(change, reason, result):
    with pytest.raises(FormatError, match=reason):
        Analysis.from_dict(result.to_dict() | change)


def test_the_dictionary_defines_every_measurement(pixels):
    research = {f"{part}_{name}" for part in ("tongue", "body", "coating") for name in research_dictionary()}
    found = set(tonguescope.analyze(pixels, research=True).measurements)
    assert found - set(MEASUREMENTS) == research
    assert sum(name.startswith("body_") and name.endswith(("mean", "median", "std", "range")) for name in found) == 100


def test_threads_share_an_analyzer(pixels):
    analyzer = tonguescope.Analyzer(threads=1)
    photos = [pixels, pixels[:, ::-1], pixels[20:]] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyzer.analyze, photos)) == [analyzer.analyze(photo) for photo in photos]


@given(st.integers(1, 400), st.integers(1, 400), st.integers(0, 679), st.integers(0, 619))
def test_any_scrap_of_a_photo_gives_a_sound_result(pixels, height, width, top, left):
    result = tonguescope.analyze(pixels[top : top + height, left : left + width], research=True)
    assert json.dumps(result.to_dict(), allow_nan=False)
    assert result.tongue is not None or not result.quality.ok


def test_analysing_loads_no_torch_and_turns_telemetry_off_first():
    program = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert not event.startswith("socket.")
sys.addaudithook(watch)
import numpy, tonguescope
tonguescope.analyze(numpy.zeros((64, 64, 3), "uint8"))
print([name for name in ("torch", "scipy", "sklearn", "colour", "fastapi") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(FormatError, match="not a model folder"):
        tonguescope.Analyzer(models=tmp_path)


@pytest.mark.parametrize("gpu", [True, False])
def test_a_gpu_is_tried_and_a_missing_one_changes_nothing(gpu, pixels, result, monkeypatch, capfd):
    import onnxruntime

    asked, real = [], onnxruntime.InferenceSession

    def session(model, options, providers, **settings):
        asked.append(providers[0][0] if isinstance(providers[0], tuple) else providers[0])
        if len(providers) > 1:
            raise RuntimeError("no driver")
        return real(model, options, providers, **settings)

    listed = ["AzureExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    assert tonguescope.Analyzer(gpu=gpu).analyze(pixels) == result
    assert set(asked) == set(listed[1 if gpu else 2 :])
    assert capfd.readouterr() == ("", "")
