"""Checking labels against their photos and against one another, before any time is spent on them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from tonguescope.datasets.files import sha256_of
from tonguescope.datasets.samples import Labels, Sample
from tonguescope.datasets.text import fault_at, raise_faults
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.fingerprint import MOST_MEAN_GAP, fingerprint, same_photo
from tonguescope.language import Text

READERS = 4  # threads; each holds a decoded photo
ACROSS_SPLITS = Text(
    "{one.path.name} is in {one.split} and {other.path.name} is in {other.split}, but they are {link}.",
    "{one.path.name} 在 {one.split} 中，{other.path.name} 在 {other.split} 中，但两者{link}。",
)
ONE_PATIENT, ONE_PHOTO = Text("of one patient", "属于同一患者"), Text("copies of one photo", "是同一张照片的副本")


def inspect(sample: Sample) -> Pixels | Text:
    """Fill in a sample's size and hash. Give its photo's fingerprint, or what is wrong with it or its labels."""
    try:
        photo = read_photo(sample.path)
        sample.size, sample.sha256 = photo.size, sha256_of(sample.path)[:16]
        sample.annotation = sample.annotation and sample.annotation.on(photo.size)
        if sample.has_outline:
            sample.mask()
    except TonguescopeError as error:
        return fault_at(sample.where, error.text)
    return fingerprint(photo)


def assign_groups(samples: list[Sample], fingerprints: Pixels) -> None:
    """Give one group to the photos of one patient and the copies of one photo."""
    linked, levels = DisjointSet(range(len(samples))), fingerprints.mean((1, 2, 3))
    firsts: dict[str, int] = {}
    for index, sample in enumerate(samples):
        near = np.flatnonzero(abs(levels[:index] - levels[index]) < MOST_MEAN_GAP)
        copies = near[same_photo(fingerprints[index], fingerprints[near])].tolist()
        for other in copies + ([firsts.setdefault(sample.patient, index)] if sample.patient else []):
            linked.merge(other, index)
    for index, sample in enumerate(samples):
        sample.group = linked[index]


def check_labels(labels: Labels) -> None:
    """Read every photo, group the samples and give each group one split. Raise with any faults."""
    with ThreadPoolExecutor(READERS) as pool:
        inspected = list(pool.map(inspect, labels.samples))
    raise_faults([fault for fault in inspected if isinstance(fault, Text)])
    assign_groups(labels.samples, np.array(inspected))
    firsts: dict[int, Sample] = {}
    faults = []
    for sample in labels.samples:
        if sample.split and (first := firsts.setdefault(sample.group, sample)).split != sample.split:
            link = ONE_PATIENT if sample.patient and sample.patient == first.patient else ONE_PHOTO
            faults.append(fault_at(sample.where, ACROSS_SPLITS.format(one=sample, other=first, link=link)))
    raise_faults(faults)
    for sample in labels.samples:
        sample.split = firsts[sample.group].split if sample.group in firsts else ""
