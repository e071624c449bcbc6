"""A study's shapes, out to a labelling tool and back as corrections."""

import json

import numpy as np
import pytest
from commands import batch, refused, succeed
from PIL import Image
from shots import encoded

from tonguescope import Profile
from tonguescope.calibration.mapping import Mapping
from tonguescope.datasets.exchange import EXPORTS, read_annotations


@pytest.fixture(scope="module")
def study(tmp_path_factory, pixels):
    """With a photo that is stored on its side, and one whose findings are withheld."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "photos").mkdir()
    turned = Image.Exif()
    turned[0x0112] = 6
    (folder / "photos" / "舌 1.jpg").write_bytes(encoded(np.rot90(pixels), "JPEG", exif=turned, quality=95))
    (folder / "photos" / "cut.png").write_bytes(encoded(pixels[:450]))
    return folder, batch(folder / "photos", folder / "out")


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_untouched_export_changes_nothing(tool, study, tmp_path):
    folder, rows = study
    succeed("export", folder / "out", "--to", tool, "--out", tmp_path / "labels")
    assert batch(folder / "photos", tmp_path / "again", "--corrections", tmp_path / "labels") == rows


def test_corrections_reach_the_table_and_are_never_written_over(study, tmp_path):
    folder, rows = study
    export = "export", folder / "out", "--to", "labelme", "--out", tmp_path / "labels"
    succeed(*export)
    (file,) = (tmp_path / "labels").glob("舌*.json")
    document = json.loads(file.read_text())
    outline = document["shapes"][0]
    outline["points"] = [(x, min(y, 480)) for x, y in outline["points"]]
    document["shapes"] = [outline, {"label": "Ulcer", "points": [[300, 300], [280, 280]], "shape_type": "rectangle"}]
    file.write_text(json.dumps(document))
    assert "exists already" in refused(*export)
    before, after = rows["舌 1.jpg"], batch(folder / "photos", tmp_path / "again", "--corrections", file)["舌 1.jpg"]
    assert {"tongue", "tooth_mark", "ulcer"} <= set(after["corrected"].split("|"))
    assert float(after["width_to_length"]) > float(before["width_to_length"]) + 0.1
    assert float(before["tooth_mark_count"]) > float(after["tooth_mark_count"]) == 0
    assert float(after["ulcer_count"]) == 1

    # A second round that leaves this photo alone keeps the first, however the photos are named.
    succeed("export", tmp_path / "again", "--to", "coco", "--out", tmp_path / "second")
    rounds = "--corrections", tmp_path / "labels", "--corrections", tmp_path / "second"
    (kept,) = batch(folder / "photos" / "舌 1.jpg", tmp_path / "third", *rounds).values()
    assert kept | {"photo": ""} == after | {"photo": ""}
    assert "Applied the corrections from" in succeed("batch", folder / "photos", "--out", tmp_path / "again")


@pytest.mark.parametrize("tool", EXPORTS)
def test_what_we_withheld_is_not_taken_for_absent_nor_our_shapes_for_corrections(tool, study, tmp_path):
    succeed("export", study[0] / "out", "--to", tool, "--out", tmp_path)
    assert {a.photo.name[0]: "fissure" in a.kinds for a in read_annotations(tmp_path)} == {"c": False, "舌": True}
    # Other colours move the outline and the marks a little, as another model would.
    Profile("warm", "chart", Mapping.of(np.diag([1.1, 0.9, 0.7]), contrast=0.3)).save(tmp_path / "warm")
    rows = batch(study[0] / "photos", tmp_path / "again", "--corrections", tmp_path, "--profile", tmp_path / "warm")
    assert [row["corrected"] for row in rows.values()] == ["", ""]


def test_only_the_least_sure_are_exported_on_request(study, tmp_path):
    succeed("export", study[0] / "out", "--to", "labelme", "--least-sure", "1", "--out", tmp_path / "labels")
    assert [file.name[:4] for file in (tmp_path / "labels").glob("*.json")] == ["cut-"]
