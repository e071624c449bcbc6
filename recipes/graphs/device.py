"""The two files for a device: a model folder's networks and heads, with the steps around them."""

import math
from dataclasses import dataclass

import ndonnx as ndx
import onnx
import spox
from ndonnx import Array

from recipes.graphs.arrays import argument, at, constant, extent, floats, greatest, op, sigmoid, transform
from recipes.graphs.axis import refine_lean
from recipes.graphs.check import empty_problems, tongue_problems
from recipes.graphs.heads import CAMERAS, FEATURES, ordinal_probabilities, softmax_probabilities, step_probabilities
from recipes.graphs.light import neutral_table, neutralize
from recipes.graphs.outlines import fill, resample
from recipes.graphs.sight import RAYS, rival, sight
from recipes.graphs.steps import graph_of
from recipes.graphs.trace import trace
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.models.heads import CUSTOM_NETWORK, Head, OrdinalHead, Scale
from tonguescope.models.layout import CROP_MAPS, CROP_STRIDE, FRAME_AREAS, FRAME_PRESENCE, FRAME_SIZE
from tonguescope.models.sessions import Networks
from tonguescope.quality import PATCH_FILL, TONGUE_PATCH
from tonguescope.segmentation.tongue.crop import CROP_SIZE, NEUTRAL_TONGUE, crop_matrix
from tonguescope.segmentation.tongue.view import CROP_TO_GRID, GRID, OUTLINE_POINTS

QUARTER = math.pi / 2  # a custom network's crop turns only by these
NOT_FOR_A_DEVICE = Text(
    "{part} rests on measurements or an outline that only Python takes, so this model cannot run on a device.",
    "{part} 依赖只有 Python 才能得到的测量值或轮廓，因此这个模型不能在设备端运行。",
)


def runs_on_a_device(head: Head) -> bool:
    if isinstance(head, OrdinalHead):
        return all(set(scale.weights) <= set(FEATURES) for fit in head.fits.values() for scale in fit.scales)
    return head.kind == "softmax" and not head.measurements


def undo(matrix: Array, points: Array) -> Array:
    """Take points back through a map that only turns, zooms and shifts."""
    linear = matrix[:2, :2]
    return transform(ndx.concat([linear.T, constant([[0], [0]])], axis=1), points - matrix[:2, 2]) / ndx.sum(
        linear[0, :] ** 2
    )


@dataclass(frozen=True)
class Device:
    networks: Networks

    def __post_init__(self) -> None:
        manifest = self.networks.manifest
        parts = [name for name, head in manifest.heads.items() if not runs_on_a_device(head)]
        parts += ["outline"] * manifest.outline + ["rated_device"] * (not isinstance(manifest.rated_device, Scale))
        if parts:
            raise FormatError(NOT_FOR_A_DEVICE.format(part=f"`{parts[0]}`"), "not_for_a_device")

    def run(self, name: str, **inputs: Array) -> list[Array]:
        """Put a network in the graph, for one picture."""
        network = spox.inline(onnx.load(self.networks.file(f"{name}.onnx")))
        outputs = network(**{key: value[None, ...].unwrap_spox() for key, value in inputs.items()})
        return [ndx.asarray(output)[0, ...] for output in outputs.values()]

    def locate(self, image: Array, to_photo: Array) -> dict[str, Array]:
        room = ndx.concat([ndx.asarray([0, 0, 0]), FRAME_SIZE - image.dynamic_shape[:2], ndx.asarray([0])])
        frame, shown = (
            ndx.reshape(ndx.asarray(op.pad(part.unwrap_spox(), room.unwrap_spox())), (FRAME_SIZE, FRAME_SIZE, 3))
            for part in (image, floats(image) * 0 + 1)
        )
        areas, pose, presence, *raised = self.run("frame", image=frame)
        logits, presence = areas[FRAME_AREAS.index("tongue"), ...], sigmoid(presence)
        seen = sight(logits, ndx.concat([pose, *raised]))
        other = rival(logits, seen["outline"])
        outline = transform(to_photo, seen["outline"])
        axis = refine_lean(outline, seen["lean"])["refined"]
        outputs = {
            "tongue": presence[FRAME_PRESENCE.index("tongue")] * floats(seen["found"]),
            "person": presence[FRAME_PRESENCE.index("face")],
            "problems": empty_problems(frame, shown[..., 0], presence[FRAME_PRESENCE.index("face")]),
            "rough_outline": outline,
            "span": greatest(extent(outline)),
            "pose": ndx.concat([ndx.stack([seen["lean"], axis]), seen["faults"], constant([0])])[:4],
            "rival": floats(other["found"]),
            "rival_outline": transform(to_photo, other["outline"]),
            "crop_matrix": crop_matrix(outline, axis),
            "patch_matrix": crop_matrix(outline, seen["lean"], TONGUE_PATCH, PATCH_FILL),
        }
        if self.networks.manifest.custom_heads:
            outputs["custom_crop_matrix"] = crop_matrix(outline, ndx.round(seen["lean"] / QUARTER) * QUARTER)
        return outputs

    def read(self, **given: Array) -> dict[str, Array]:
        crop, to_crop, rough, pose = (given[name] for name in ("crop", "crop_matrix", "rough_outline", "pose"))
        maps, crop_scores, _ = self.run("crop", image=neutralize(crop))
        traced = trace(maps[CROP_MAPS.index("tongue"), ...])
        rough_on_grid = resample(transform(constant(CROP_TO_GRID), transform(to_crop, rough)), OUTLINE_POINTS)
        on_grid = ndx.where(traced["found"], traced["outline"], rough_on_grid)
        mask = ndx.where(traced["found"], floats(traced["mask"]), fill(rough_on_grid, GRID))
        outline = undo(to_crop, (on_grid + 0.5) * CROP_STRIDE - 0.5)
        (grade_scores,) = self.run("grade", image=crop, mask=mask[None, ...])
        features = ndx.concat([ndx.sum(scores, axis=(1, 2)) for scores in (crop_scores, grade_scores)])
        return {
            "outline": outline,
            "problems": tongue_problems(
                given["patch"], given["patch_matrix"], rough, pose[0], pose[2:], given["bounds"]
            ),
            "misfit": floats(traced["found"] & traced["misfit"]),
            "better_matrix": crop_matrix(outline, pose[1]),
            **self.findings(features, given.get("custom_crop")),
        }

    def findings(self, features: Array, custom_crop: Array | None) -> dict[str, Array]:
        """The kind of camera, and each head's probabilities. A shipped head that a custom one replaces runs too."""
        manifest = self.networks.manifest
        assert isinstance(manifest.rated_device, Scale)
        camera = floats(step_probabilities(manifest.rated_device, features)[0] < 0.5)
        outputs = {"camera": camera}
        for name, head in (self.networks.shipped.heads | manifest.heads).items():
            ordinal = head if isinstance(head, OrdinalHead) else self.networks.shipped.heads.get(name)
            if isinstance(ordinal, OrdinalHead):
                by_camera = ndx.stack([ordinal_probabilities(ordinal.fit(kind), features) for kind in CAMERAS])
                outputs[f"{'findings' if ordinal is head else 'shipped'}.{name}"] = at(by_camera, camera)
        if custom_crop is not None:
            stops = ndx.log2(neutral_table(custom_crop)["middle"] / constant(NEUTRAL_TONGUE))
            color = ndx.stack([stops[1], stops[0] - stops[1], stops[2] - stops[1]])
            _, grades, *_ = self.run(CUSTOM_NETWORK, image=neutralize(custom_crop), color=color)
            for name, custom in manifest.custom_heads.items():
                outputs[f"findings.{name}"] = softmax_probabilities(custom, grades)
        return outputs

    @property
    def pictures(self) -> dict[str, int]:
        """The side of each square that `read` takes. `locate` gives the map to each, as NAME_matrix."""
        custom = {"custom_crop": CROP_SIZE} if self.networks.manifest.custom_heads else {}
        return {"crop": CROP_SIZE, "patch": TONGUE_PATCH, **custom}

    def graphs(self) -> dict[str, onnx.ModelProto]:
        frame = argument("height", "width", 3, dtype=ndx.uint8)
        return {
            "locate": graph_of(self.locate, image=frame, to_photo=argument(3, 3)),
            "read": graph_of(
                self.read,
                **{name: argument(side, side, 3, dtype=ndx.uint8) for name, side in self.pictures.items()},
                crop_matrix=argument(3, 3),
                patch_matrix=argument(3, 3),
                rough_outline=argument(RAYS, 2),
                pose=argument(4),
                bounds=argument(2, 2),
            ),
        }
