"""Remembering the photos and patients that a model was trained on, so that none of them is tested on."""

import hashlib
from dataclasses import replace

from tonguescope.datasets.samples import Sample
from tonguescope.models.manifest import Manifest

# A name or a record number is short enough to guess, so each guess is made to cost milliseconds and megabytes.
SCRYPT_COST = 2**11
HASH_BYTES = 4  # few enough that a search of millions of guesses also finds false ones


def patient_hashes(samples: list[Sample], manifest: Manifest) -> dict[str, str]:
    """Hash each patient's id. The salt comes from the model's photos, so two models' hashes cannot be compared."""
    salt = hashlib.sha256("".join(manifest.seen).encode()).digest()
    return {
        patient: hashlib.scrypt(patient.encode(), salt=salt, n=SCRYPT_COST, r=8, p=1, dklen=HASH_BYTES).hex()
        for patient in {sample.patient for sample in samples} - {""}
    }


def with_seen(manifest: Manifest, samples: list[Sample]) -> Manifest:
    """Record these photos and their patients in a manifest."""
    manifest = replace(manifest, seen=tuple(sorted({sample.sha256 for sample in samples})))
    return replace(manifest, patients=tuple(sorted(patient_hashes(samples, manifest).values())))


def seen_groups(manifest: Manifest, samples: list[Sample]) -> set[int]:
    """The groups that have a photo or a patient that the model was trained on."""
    photos, patients = set(manifest.seen), set(manifest.patients)
    hashes = patient_hashes(samples, manifest) if patients else {}
    return {sample.group for sample in samples if sample.sha256 in photos or hashes.get(sample.patient) in patients}
