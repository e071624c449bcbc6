"""Phantoms with their true outlines and boxes as LabelMe files, for trying `train` and `evaluate`.

python benchmarks/drawn_labels.py FOLDER FIRST_SEED COUNT
"""

import sys
from pathlib import Path

from benchmarks.accuracy.phantoms import box_around
from tonguescope.datasets import labelme
from tonguescope.datasets.annotation import CORNER, Annotation, Shape
from tonguescope.imaging import jpeg_of
from tonguescope.imaging.geometry import corners_of
from tonguescope.phantom import Phantom

KINDS = ("fissure", "tooth_mark", "thick_coating", "yellow_coating", "peeled", "petechia")


def drawn(folder, seed):
    canvas = Phantom.random(seed).draw()
    (photo := folder / f"{seed}.jpg").write_bytes(jpeg_of(canvas.pixels, 95))
    signs = [sign for sign in canvas.signs if sign.kind in KINDS and sign.mask.any()]
    shapes = [Shape.of(sign.kind, corners_of(box_around(sign.mask)) + CORNER) for sign in signs]
    return Annotation(photo, canvas.tongue.shape[::-1], (Shape.of("tongue", canvas.outline[::8] + CORNER), *shapes))


if __name__ == "__main__":
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True)
    labelme.write((drawn(folder, seed) for seed in range(first, first + count)), [], folder)
