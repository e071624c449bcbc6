import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["TONGUESCOPE_LANG"] = "en"

from pathlib import Path

import pytest
from hypothesis import settings

import tonguescope
from tonguescope.phantom import Phantom

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("TONGUESCOPE_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs real photos; set TONGUESCOPE_DATA")
    return DATA


@pytest.fixture(scope="session")
def canvas():
    return Phantom(fissures=(0.4, 0.3), tooth_marks=6, seed=3).draw()


@pytest.fixture(scope="session")
def pixels(canvas):
    """Not square, and off centre, so that a wrong turn or mirroring shows."""
    return canvas.pixels[:, 60:].copy()


@pytest.fixture(scope="session")
def result(pixels):
    return tonguescope.analyze(pixels)
