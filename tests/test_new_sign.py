"""Adding a sign takes one file."""

import os
import shutil
from pathlib import Path

import cv2
import httpx
import pytest
from commands import succeed
from servers import running
from shots import encoded

import tonguescope
from tonguescope.datasets.tables import read_table

MODULE = """
from tonguescope.language import Text
from tonguescope.signs.marking import mark
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.sign import LOST_DETAIL, MarkKind, Measure, Sign


def read(exam):
    view = exam.surface.view
    finding = measured(("stubby", "lanky"), view.length / view.width, (0.5,), 0.01)
    return Reading(finding, [mark(exam.surface, "reach", view.outline, 1)], {"lankiness": view.length / view.width})


SIGN = Sign(
    key="build", name=Text("Lankiness of build", "舌长"), part="tongue", order=150,
    undermined_by=LOST_DETAIL, read=read,
    values={"stubby": Text("stubby", "短"), "lanky": Text("rather lanky", "长")}, ordinary=("stubby",),
    measurements={"lankiness": Measure("ratio", "Length over width.")}, measurement="lankiness",
    marks={"reach": MarkKind(Text("Reach", "舌"), ("lanky",), "#123456")},
)
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory, pixels):
    """A copy of the package with the sign's module in it, two photos, and the environment that imports the copy."""
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(tonguescope.__file__).parent, folder / "copy" / "tonguescope")
    (package / "signs" / "tongue" / "build.py").write_text(MODULE, "utf-8")
    (folder / "photos").mkdir()
    for name, photo in (("sharp", pixels), ("blurred", cv2.GaussianBlur(pixels, (0, 0), 8))):
        (folder / "photos" / f"{name}.png").write_bytes(encoded(photo))
    return folder, os.environ | {"PYTHONPATH": str(package.parent)}


def test_it_is_in_the_result_the_report_and_the_dictionary(extended):
    folder, env = extended
    succeed("analyze", folder / "photos" / "sharp.png", "--out", folder / "out", env=env)
    result = tonguescope.Analysis.load(folder / "out" / "sharp.result.json")
    assert result.findings["build"].value == "lanky"
    assert result.measurements["lankiness"] == pytest.approx(1.1, abs=0.05)
    assert "reach" in [mark.kind for mark in result.marks]
    report = (folder / "out" / "sharp.report.html").read_text("utf-8")
    assert "Lankiness of build" in report and "rather lanky" in report
    assert "`lankiness`" in succeed("dictionary", env=env)


def test_it_is_in_the_table_and_withheld_when_blurred(extended):
    folder, env = extended
    succeed("batch", folder / "photos", "--out", folder / "study", "--workers", "1", env=env)
    rows = {row["photo"]: row for _, row in read_table(folder / "study" / "results.csv")}
    assert rows["sharp.png"]["build"] == "lanky" and float(rows["sharp.png"]["lankiness"]) > 1
    assert rows["blurred.png"]["build"] == rows["blurred.png"]["lankiness"] == ""
    assert rows["blurred.png"]["body_color"]


def test_it_is_in_the_app(extended):
    folder, env = extended
    with running(folder / "records", env=env) as (_, url), httpx.Client(base_url=url, trust_env=False) as client:
        taken = client.post("/api/visits", files={"photo": (folder / "photos" / "sharp.png").read_bytes()})
        visit = client.get(f"/api/visits/{taken.json()['id']}")
    assert "Lankiness of build" in visit.text and "rather lanky" in visit.text
