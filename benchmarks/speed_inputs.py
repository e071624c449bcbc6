"""The photos that speed.py times, at each size."""

import io

import cv2
import numpy as np
import pillow_heif
from PIL import Image

from benchmarks.accuracy.colors import with_chart
from benchmarks.accuracy.study import Study
from recipes.subjects import blend_tongue, face_subject, tongue_subject
from tonguescope.phantom import Phantom

SIZES = {
    "1 MP JPEG": (1152, 864, "JPEG"),
    "1 MP HEIC": (1152, 864, "HEIF"),
    "12 MP JPEG": (4000, 3000, "JPEG"),
    "12 MP HEIC": (4000, 3000, "HEIF"),
}


def scenes(data):
    """Pictures of each kind: real ones from the `test` split if there is a data folder, and otherwise phantoms."""
    rng = np.random.default_rng(0)
    if data:
        study = Study(data, None, "test")
        examples = [study.tongues(source)[5] for source in ("tonguexpert", "closeup", "camera2", "biohit", "wild")]
        face = next(e for e in study.examples("faces") if e["source"] == "london" and e["smile"] == "no")
        donor = tongue_subject(examples[1].pixels(), examples[1].mask(), 400)
        found = {
            "close-up": [example.pixels() for example in examples],
            "face": [blend_tongue(face_subject(face.pixels(), face.landmarks(), 1350), donor, rng).pixels],
            "underside": [study.examples("underside")[0].pixels()],
        }
    else:
        drawn = [Phantom.random(seed).draw().pixels for seed in range(400_001, 400_006)]
        found = {"close-up": drawn, "underside": [Phantom(veins=0.05, coating=0).draw().pixels]}
    return found | {"chart": [with_chart(found["close-up"][0], rng)]}


def framed(pixels, width, height):
    """The picture in a frame of this size, with a sensor's grain."""
    zoom = min(width / pixels.shape[1], height / pixels.shape[0])
    fitted = cv2.resize(pixels, None, fx=zoom, fy=zoom)[:height, :width]
    down, across = height - len(fitted), width - fitted.shape[1]
    frame = np.pad(
        fitted, ((down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)), constant_values=90
    )
    return cv2.add(frame, np.random.default_rng(0).integers(0, 7, frame.shape, np.uint8))


def saved(pixels, size):
    width, height, kind = SIZES[size]
    pillow_heif.register_heif_opener()
    # A phone saves HEIC in tiles, which decode in parallel.
    options = (
        {"quality": 90} if kind == "JPEG" else {"quality": 50, "tile_size": 512, "enc_params": {"preset": "ultrafast"}}
    )
    Image.fromarray(framed(pixels, width, height)).save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()
