"""A few frames from a short video."""

import io
import os
from pathlib import Path
from typing import IO

import cv2

from tonguescope.errors import PhotoError
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.reading import explained
from tonguescope.language import Text

HEADER_BYTES = 64
MOST_SAMPLES = 16
LONGEST_VIDEO = 900  # frames
LARGEST_FRAME = 4096 * 2304  # pixels
STILL_BRANDS = (b"avif", b"avis", b"hei", b"hev", b"mif1", b"msf1", b"crx ")
# FFmpeg's code for YUV with over 8 bits, in which phones record HDR, begins so.
DEEP_COLOR = b"Y3"

DAMAGED = Text("it is damaged, or of a kind that cannot be decoded", "视频已损坏，或其编码无法解码")
HDR = Text(
    "it is an HDR (10-bit) video, whose colours would be misread; turn HDR video off, or take photos",
    "这是 HDR（10 位）视频，颜色会被误读；请关闭 HDR 视频，或改为拍照",
)
TOO_LONG = Text(
    f"it has over {LONGEST_VIDEO} frames; a few seconds are enough", f"视频超过 {LONGEST_VIDEO} 帧；几秒钟就够了"
)
TOO_LARGE = Text("it is larger than 4K", "视频的分辨率超过 4K")

# FFmpeg and OpenCV would print their own complaints beside our one line.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def is_video(header: bytes) -> bool:
    """Whether a file starts as MP4, MOV, WebM, MKV or AVI.

    Nothing else may reach FFmpeg, which would follow a playlist to other files and hosts.
    """
    if header[4:8] == b"ftyp":
        return not any(brand in header[8 : int.from_bytes(header[:4])] for brand in STILL_BRANDS)
    return header.startswith(b"\x1a\x45\xdf\xa3") or (header.startswith(b"RIFF") and header[8:12] == b"AVI ")


def read_video(source: object) -> list[Pixels] | None:
    """Sample the frames of a video, given as a path or as bytes. None for anything else."""
    if isinstance(source, bytes | bytearray | memoryview) and is_video(bytes(source[:HEADER_BYTES])):
        with explained(Text("the video", "该视频")):
            return sample_video(io.BytesIO(source))
    if isinstance(source, str | os.PathLike):
        with explained(os.fspath(source)), Path(source).open("rb") as file:
            header = file.read(HEADER_BYTES)
            file.seek(0)
            return sample_video(file) if is_video(header) else None
    return None


def sample_video(file: IO[bytes]) -> list[Pixels]:
    """Take upright frames at even steps: all of them, or between half of `MOST_SAMPLES` and that many."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
    try:
        if video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT) > LARGEST_FRAME:
            raise PhotoError(TOO_LARGE)
        if (int(video.get(cv2.CAP_PROP_CODEC_PIXEL_FORMAT)) & 0xFFFF).to_bytes(2, "little") == DEEP_COLOR:
            raise PhotoError(HDR)
        stated = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
        if stated > LONGEST_VIDEO:
            raise PhotoError(TOO_LONG)
        samples: list[Pixels] = []
        step, index = max(1, -(-stated // MOST_SAMPLES)), 0
        while video.grab():
            if index == LONGEST_VIDEO:
                raise PhotoError(TOO_LONG)
            if index % step == 0 and (frame := video.retrieve()[1]) is not None:
                samples.append(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
            # A browser's recording states no length, so the step grows as it is read.
            if len(samples) > MOST_SAMPLES:
                samples, step = samples[::2], 2 * step
            index += 1
    finally:
        video.release()
    if not samples:
        raise PhotoError(DAMAGED)
    return samples
