import numpy as np
import onnxruntime
import pytest

torch = pytest.importorskip("torch")

from recipes import crops
from recipes.cache import cache_folder
from recipes.crop_losses import crop_losses
from recipes.data import read_examples
from recipes.face_network import FaceNetwork
from recipes.frame_network import FrameNetwork, frame_losses
from recipes.scenes import Scenes
from tonguescope.learning import loop
from tonguescope.learning.crop_network import CropNetwork
from tonguescope.learning.custom.network import CustomNetwork
from tonguescope.learning.export import export, load_exported
from tonguescope.models.heads import SoftmaxHead
from tonguescope.models.layout import FACE_SIZE
from tonguescope.models.manifest import (
    Detector,
    Manifest,
)
from tonguescope.models.sessions import SHIPPED, Networks


def fresh(kind):
    torch.manual_seed(0)
    return kind(pretrained=False)


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_STEPS", 2)
    sample = crops.Crops([], tmp_path / "crops", phantoms=3).sample
    schedule = loop.Schedule(steps=4, batch=2, learning_rate=1e-3)
    unbroken, resumed, served = fresh(CropNetwork), fresh(CropNetwork), []
    loop.train(unbroken, sample, crop_losses, schedule, tmp_path / "unbroken.pt")

    def failing(rng):
        served.append(1)
        if len(served) > 6:
            raise KeyboardInterrupt
        return sample(rng)

    with pytest.raises(KeyboardInterrupt):
        loop.train(fresh(CropNetwork), failing, crop_losses, schedule, tmp_path / "broken.pt")
    loop.train(resumed, sample, crop_losses, schedule, tmp_path / "broken.pt")
    assert not torch.equal(unbroken.score.weight, fresh(CropNetwork).score.weight)
    assert all(torch.equal(value, resumed.state_dict()[name]) for name, value in unbroken.state_dict().items())


def test_an_exported_network_answers_as_it_did_in_torch(tmp_path):
    network = fresh(FaceNetwork).eval()
    pictures = np.random.default_rng(0).integers(0, 256, (3, FACE_SIZE, FACE_SIZE, 3), np.uint8)
    Manifest().save(tmp_path / "manifest.json")
    export(network, {"image": pictures}, network.outputs, tmp_path / "face.onnx")
    expected = network(torch.from_numpy(pictures))[0].detach().numpy()
    assert Networks(tmp_path).run("face", image=pictures)[0] == pytest.approx(expected, abs=0.01)


def test_the_parts_share_no_photo_and_no_person(data):
    parts = [
        {(e.source, e["group"] or e["photo"]) for e in read_examples(data, part)}
        for part in ("fit", "validation", "test")
    ]
    assert all(parts)
    assert len(set.union(*parts)) == sum(map(len, parts))


def test_the_frame_network_learns_from_scenes(data, tmp_path):
    scenes, totals = Scenes(read_examples(data, "fit")[::40], phantoms=1), []
    batch = [scenes.sample(np.random.default_rng(seed)) for seed in range(4)]

    def losses(outputs, targets):
        parts = frame_losses(outputs, targets)
        totals.append(sum(parts.values()).item())
        return parts

    feed = iter(batch * 15)
    loop.train(fresh(FrameNetwork), lambda _: next(feed), losses, loop.Schedule(15, 4, 5e-3), tmp_path / "frame.pt")
    assert totals[-1] < 0.8 * totals[0]


def test_training_starts_from_exactly_the_shipped_weights(pixels):
    crop = np.ascontiguousarray(pixels[None, ::2, ::2][:, :320, :320].repeat(2, 2)[:, :, :320])
    network = fresh(CropNetwork)
    load_exported(network, SHIPPED / "crop.onnx", torch.from_numpy(crop))
    for ours, shipped in zip(network(torch.from_numpy(crop)), Networks().run("crop", image=crop), strict=True):
        assert np.abs(ours.detach().numpy() - shipped).max() < 0.01


@pytest.mark.parametrize("backbone", ["resnet18", "convnext_atto", "test_vit"])
def test_any_backbone_can_be_exported_and_run(backbone, tmp_path):
    network = CustomNetwork(
        Manifest({"stage": SoftmaxHead(("1", "2"), 0)}, {"ulcer": Detector(0)}), backbone, pretrained=False
    )
    inputs = {"image": np.zeros((1, 320, 320, 3), np.uint8), "color": np.zeros((1, 3), np.float32)}
    export(network, inputs, network.outputs, tmp_path / "own.onnx")
    shapes = [output.shape[1:] for output in onnxruntime.InferenceSession(tmp_path / "own.onnx").run(None, inputs)]
    assert shapes == [(1, 160, 160), (2,), (1, 80, 80), (4, 80, 80)]


def test_a_rebuilds_cache_is_named_for_its_photos_labels_and_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("TONGUESCOPE_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "data" / "set").mkdir(parents=True)

    def cached(photo=b"a", grade="mild", seed=0):
        (folder / "a.jpg").write_bytes(photo)
        (folder / "labels.csv").write_text(f"image,split,fissures\na.jpg,test,{grade}")
        return cache_folder(read_examples(folder.parent, "test"), seed)

    folders = {cached(), cached(), cached(photo=b"b"), cached(grade="none"), cached(seed=1)}
    assert len(folders) == 4 and folders == set((tmp_path / "cache").iterdir())
