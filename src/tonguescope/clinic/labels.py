"""The practitioner's corrections, as a set that `tonguescope train` reads."""

import csv
import io
import zipfile
from pathlib import Path

import numpy as np

from tonguescope.clinic.store import Store
from tonguescope.datasets.table_writers import inert
from tonguescope.imaging import png_of
from tonguescope.imaging.geometry import fill
from tonguescope.signs import FINDINGS

FOLDER = "clinic"
COLUMNS = ("image", "mask", "split", "patient", *FINDINGS, *(f"machine_{name}" for name in FINDINGS))


def export_labels(store: Store, path: Path) -> None:
    """A ZIP of every corrected visit. Names, numbers, notes and dates stay out of it."""
    rows = []
    with zipfile.ZipFile(path, "w") as archive:
        for visit in store.all_visits():
            review, machine = visit.review, visit.machine
            if not (review.outline or review.findings):
                continue
            row = {"image": f"images/{visit.id}.jpg", "split": "train", "patient": visit.patient, **review.findings}
            archive.writestr(f"{FOLDER}/{row['image']}", store.photo(visit.id))
            # The machine's own outline is no label.
            if review.outline:
                row["mask"] = f"masks/{visit.id}.png"
                archive.writestr(f"{FOLDER}/{row['mask']}", png_of(fill(np.array(review.outline), machine.size)))
            rows.append(row | {f"machine_{name}": finding.value for name, finding in machine.findings.items()})
        # A clinic's own model adds findings.
        columns = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
        table = io.StringIO()
        csv.writer(table).writerows(map(inert, cells) for cells in [columns, *(map(row.get, columns) for row in rows)])
        archive.writestr(f"{FOLDER}/labels.csv", table.getvalue().encode("utf-8-sig"))
