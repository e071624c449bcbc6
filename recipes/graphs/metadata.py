"""What a program needs to know of the two files, which each carries as JSON."""

from typing import Any

from recipes.graphs.device import Device
from recipes.graphs.heads import CAMERAS
from tonguescope._version import __version__
from tonguescope.language import LANGUAGE_NAMES, PROBLEMS, Text
from tonguescope.models import scene
from tonguescope.models.heads import Head, OrdinalHead, SoftmaxHead
from tonguescope.models.layout import FRAME_SIZE
from tonguescope.signs import FINDINGS, sign_of

FORMAT, VERSION = "tonguescope device", 1


def words(text: Text) -> dict[str, str]:
    return {language: text[language] for language in LANGUAGE_NAMES}


def calibration(head: Head) -> list[dict[str, Any]]:
    """For each of CAMERAS."""
    if isinstance(head, OrdinalHead):
        fits = [(head.fit(camera).conformal_threshold, head.fit(camera).rated) for camera in CAMERAS]
    else:
        assert isinstance(head, SoftmaxHead)
        fits = [(head.conformal_threshold, head.values if head.evidence == "rated" else ())] * len(CAMERAS)
    return [{"conformal_threshold": threshold, "rated": rated} for threshold, rated in fits]


def finding(name: str, head: Head, shipped: Head | None) -> dict[str, Any]:
    sign = sign_of(name, head.values)
    return {
        "output": f"findings.{name}",
        "values": head.values,
        "calibration": calibration(head),
        "scales": sign.scales,
        "ordinary": sign.ordinary,
        "requires": sign.requires,
        "undermined_by": sorted(sign.undermined_by),
        "groups": {group: values for group, values in sign.groups.items() if group in head.values},
        "shipped_values": shipped.values if shipped and isinstance(head, SoftmaxHead) else (),
        "name": words(sign.name),
        "labels": {value: words(label) for value, label in sign.values.items()},
    }


def metadata(device: Device) -> dict[str, Any]:
    heads, shipped = device.networks.manifest.heads, device.networks.shipped.heads
    return {
        "format": FORMAT,
        "version": VERSION,
        "versions": {"tonguescope": __version__, **device.networks.versions},
        "frame_size": FRAME_SIZE,
        "pictures": device.pictures,
        "cameras": CAMERAS,
        "thresholds": {
            "least_probability": scene.LEAST_PROBABILITY,
            "least_person": scene.LEAST_PERSON,
            "faintest_tongue": scene.FAINTEST_TONGUE,
            "sure": scene.SURE,
            "closer_look_below": scene.CLOSER_LOOK_BELOW,
            "worth_a_closer_look": scene.WORTH_A_CLOSER_LOOK,
            "closer_window": scene.CLOSER_WINDOW,
            "rival_window": scene.RIVAL_WINDOW,
        },
        "problems": [
            {"code": code, "name": words(term.name), "prompt": words(term.prompt), "advice": words(term.advice)}
            for code, term in PROBLEMS.items()
        ],
        "findings": {
            name: finding(name, heads[name], shipped.get(name)) for name in (*FINDINGS, *heads) if name in heads
        },
    }
