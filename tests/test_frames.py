"""Several frames, one reading."""

import json
import shutil
import subprocess
from dataclasses import replace

import cv2
import numpy as np
import pytest
from commands import succeed
from hypothesis import given
from hypothesis import strategies as st
from shots import color_gap, encoded

import tonguescope
from tonguescope import Analysis, Burst, Color, Finding, Mark, PhotoError, Quality, TonguescopeError
from tonguescope.frames import MOST_FRAMES, list_frames, pool
from tonguescope.imaging import video
from tonguescope.imaging.geometry import scale, shift, transform, turn
from tonguescope.result import box_of, polygon_of
from tonguescope.signs.amending import with_findings, with_marks

GRADES = ("none", "mild", "severe")


def graded(result, *probabilities):
    """The result with these probabilities of fissures, and a marked fissure unless `none` leads."""
    shares = dict(zip(GRADES, probabilities, strict=True))
    ranked = sorted(GRADES, key=shares.get, reverse=True)
    finding = Finding(ranked[0], tuple(v for v in ranked if v == ranked[0] or shares[v] > 0.2), shares, "rated")
    shape = np.array(result.tongue.outline).mean(0) + np.array([(0, 0), (4, 0), (4, 50)])
    mark = Mark("fissure", box_of(shape), polygon_of(shape), 0.9)
    return with_marks(result, ["fissure", "fissure_area"], [mark], {"fissures": finding})


def fissures(result):
    return [mark for mark in result.marks if mark.kind == "fissure"]


def filmed(path, frames, codec="mp4v"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 30, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame[..., ::-1])
    writer.release()
    return path


def test_unusable_frames_are_left_out(pixels, result):
    pooled = tonguescope.analyze_frames([pixels // 12, pixels, np.zeros((90, 90, 3), np.uint8)])
    assert pooled == replace(result, burst=Burst(3, (1,), 1))
    assert Analysis.from_dict(pooled.to_dict()) == pooled


def test_with_no_usable_frame_the_usual_problem_is_given(result):
    def spoiled(code):
        return replace(result, quality=Quality.of({code}), findings={}, marks=())

    pooled = pool([spoiled("glare"), spoiled("blurred"), spoiled("blurred")])
    assert (pooled.quality.codes, pooled.burst.used, pooled.findings) == (["blurred"], (1, 2), {})


def test_probabilities_are_averaged_and_marks_follow(result):
    pooled = pool([graded(result, 0.4, 0.6, 0), graded(result, 0.4, 0.6, 0), graded(result, 1, 0, 0)])
    finding = pooled.findings["fissures"]
    assert (finding.value, finding.candidates) == ("none", ("none", "mild"))
    assert finding.probabilities == pytest.approx({"none": 0.6, "mild": 0.4, "severe": 0})
    assert (pooled.burst.shown, fissures(pooled), pooled.measurements["fissure_count"]) == (2, [], 0)


SHARES = st.lists(st.integers(0, 9), min_size=3, max_size=3).filter(any).map(lambda row: np.divide(row, sum(row)))


@given(st.lists(SHARES, min_size=2, max_size=5))
def test_a_pooled_grade_is_consistent(result, frames):
    pooled = pool([graded(result, *shares.tolist()) for shares in frames])
    finding = pooled.findings["fissures"]
    places = sorted(map(GRADES.index, finding.candidates))
    assert places == list(range(places[0], places[-1] + 1))
    assert finding.candidates[0] == finding.value
    assert sum(finding.probabilities.values()) == pytest.approx(1, abs=1e-4)
    assert len(fissures(pooled)) == pooled.measurements["fissure_count"] == (finding.value != "none")


def test_a_mark_that_only_other_frames_saw_is_moved_onto_the_shown_one(result):
    matrix = shift(30, -10) @ turn(0.1) @ scale(0.8, 0.8)
    outline = transform(matrix, np.array(result.tongue.outline))
    tongue = replace(result.tongue, outline=polygon_of(outline), lean=result.tongue.lean + np.degrees(0.1))
    own = Finding("yes", ("yes",), None, "rated")
    shown = with_findings(graded(replace(result, tongue=tongue), 0.6, 0.4, 0), {"seen_once": own})
    other = graded(result, 0, 1, 0)
    pooled = pool([other, shown])
    assert (pooled.burst.shown, pooled.measurements["fissure_count"]) == (1, 1)
    assert fissures(pooled)[0].shape == pytest.approx(transform(matrix, np.array(fissures(other)[0].shape)), abs=0.1)


def test_one_odd_frame_moves_no_measurement(result):
    odd = replace(result, measurements={name: value + 30 for name, value in result.measurements.items()})
    assert pool([result, odd, result]).measurements == result.measurements


def test_frames_with_a_chart_are_not_mixed_with_those_without(result):
    pooled = pool([result, replace(result, color=Color("chart", 1.0)), result])
    assert (pooled.color.method, pooled.burst.used) == ("chart", (1,))


def test_a_camera_loop_may_reuse_its_array(pixels):
    def camera():
        frame = pixels.copy()
        yield frame
        frame //= 12
        yield frame

    assert tonguescope.analyze_frames(camera()).burst == Burst(2, (0,), 0)


def test_bad_bursts_are_refused(pixels):
    with pytest.raises(TonguescopeError, match="at least one"):
        tonguescope.analyze_frames([])
    with pytest.raises(TonguescopeError, match=f"at most {MOST_FRAMES}"):
        tonguescope.analyze_frames([b"never read"] * (MOST_FRAMES + 1))
    with pytest.raises(TonguescopeError, match=f"at most {MOST_FRAMES}"):
        list_frames(iter(lambda: b"endless", None))
    with pytest.raises(PhotoError, match=r"Frame 1: .*not a JPEG"):
        tonguescope.analyze_frames([pixels, b"text"])
    with pytest.raises(TypeError, match="outline"):
        tonguescope.analyze_frames([pixels], outline=[(0, 0), (9, 0), (9, 9)])


def test_a_video_is_read_by_its_content(pixels, result, tmp_path):
    clip = filmed(tmp_path / "clip.mp4", [pixels // 12, pixels]).rename(tmp_path / "舌头.dat")
    pooled = tonguescope.analyze_frames(clip)
    assert pooled.burst == Burst(2, (1,), 1)
    assert color_gap(pooled, result) < 2.5
    assert tonguescope.analyze_frames([clip.read_bytes()]) == pooled


@pytest.mark.parametrize(("name", "codec"), [("clip.mov", "mp4v"), ("clip.avi", "MJPG"), ("clip.mkv", "mp4v")])
def test_a_video_is_sampled_from_start_to_end(name, codec, tmp_path):
    clip = filmed(tmp_path / name, [np.full((48, 64, 3), 2 * number, np.uint8) for number in range(100)], codec)
    levels = [frame.mean() for frame in list_frames(clip)]
    assert video.MOST_SAMPLES / 2 <= len(levels) <= video.MOST_SAMPLES
    assert levels[0] < 5 and levels[-1] > 180 and np.ptp(np.diff(levels)) < 4


def test_a_long_or_broken_video_and_a_playlist_are_refused(tmp_path, monkeypatch, capfd):
    clip = filmed(tmp_path / "clip.mp4", [np.zeros((48, 64, 3), np.uint8)] * 5)
    with pytest.raises(PhotoError, match="damaged"):
        tonguescope.analyze_frames(clip.read_bytes()[:200])
    with pytest.raises(PhotoError, match="not a JPEG"):
        tonguescope.analyze_frames(f"ffconcat version 1.0\nfile '{clip}'\n".encode())
    monkeypatch.setattr(video, "LONGEST_VIDEO", 4)
    with pytest.raises(PhotoError, match="a few seconds"):
        tonguescope.analyze_frames(clip)
    assert capfd.readouterr() == ("", "")


def test_a_phones_video_keeps_its_colours_and_hdr_is_refused(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    (tmp_path / "red.png").write_bytes(encoded(np.full((48, 64, 3), (200, 110, 120), np.uint8)))
    for name, depth in (("sdr.mp4", "yuv420p"), ("hdr.mov", "yuv420p10le")):
        coding = f"-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt {depth}"
        subprocess.run(f"ffmpeg -v error -i red.png {coding} {name}".split(), cwd=tmp_path, check=True)
    assert list_frames(tmp_path / "sdr.mp4")[0][9, 9] == pytest.approx((200, 110, 120), abs=2)
    with pytest.raises(PhotoError, match="HDR"):
        list_frames(tmp_path / "hdr.mov")


def test_the_command_names_and_draws_the_frame_that_it_shows(pixels, result, tmp_path):
    (tmp_path / "dark.png").write_bytes(encoded(pixels // 12))
    (tmp_path / "good.png").write_bytes(encoded(pixels))
    printed = json.loads(succeed("analyze", "dark.png", "good.png", "--together", "--json", "--out", ".", cwd=tmp_path))
    assert printed == {"photo": "good.png", **replace(result, burst=Burst(2, (1,), 1)).to_dict()}
    assert [file.name for file in tmp_path.glob("*.marked.jpg")] == ["good.marked.jpg"]
