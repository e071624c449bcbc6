"""Making and comparing test photos."""

import io

import numpy as np
from PIL import Image

import tonguescope
from tonguescope.phantom import Phantom


def encoded(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(buffer, kind, **options)
    return buffer.getvalue()


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def values(result):
    return {name: finding.value for name, finding in result.findings.items()}


def marks(result, kind):
    return [mark for mark in result.marks if mark.kind == kind]


def analyze_phantom(**settings):
    return tonguescope.analyze(Phantom(**settings).draw().pixels)


def color_gap(first, second):
    return np.linalg.norm(first.lab("body") - second.lab("body"))
