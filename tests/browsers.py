"""Chromium with a video file as its camera."""

import os
import shutil

import cv2
import numpy as np
from shots import encoded

from tonguescope.imaging.color_spaces import relight

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def frame_of(pixels):
    small = cv2.resize(pixels, (656, 720), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 0, 0, 312, 312, cv2.BORDER_REPLICATE)


def write_video(path, pixels):
    """At 30 frames a second: too dark for two and a half seconds, then usable, with one frame in three sharp."""
    frame = frame_of(pixels)
    dark, soft, sharp = (
        encoded(picture, "JPEG", quality=90)
        for picture in (relight(frame, 0.03), cv2.GaussianBlur(frame, (0, 0), 1.8), frame)
    )
    path.write_bytes(dark * 75 + (soft * 2 + sharp) * 60)


def launch(playwright, video=None, *more):
    """With no video, it has two cameras that show a test pattern."""
    camera = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={video}"]
    flags = [
        "--use-fake-ui-for-media-stream",
        *(camera if video else ["--use-fake-device-for-media-stream=device-count=2,fps=5"]),
        "--disable-quic",
        "--disable-gpu",
    ]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*flags, *more])


def detail(pixels):
    return cv2.Laplacian(np.asarray(pixels), cv2.CV_32F).std()
