"""The practitioner's grades and outlines, as a set that `tonguescope train` reads."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tonguescope.clinic.settings import profile_id
from tonguescope.clinic.store import Store
from tonguescope.clinic.visit import PARTS, Visit
from tonguescope.datasets.table_writers import inert
from tonguescope.imaging import png_of
from tonguescope.imaging.geometry import fill
from tonguescope.signs import FINDINGS

FOLDER = "clinic"
COLUMNS = ("image", "mask", "patient", "profile", *FINDINGS, *(f"machine_{name}" for name in FINDINGS))


def labelled_shots(visit: Visit) -> Iterator[tuple[str, dict[str, str]]]:
    """Each photo that the practitioner outlined or graded, with the grades that it can show."""
    for key, shot in visit.shots.items():
        grades = visit.grades_of(*(part for part in PARTS if visit.shot_id(part) == key))
        # A grade given by eye, where the photo could not show the sign, would teach a model to guess.
        shown = {name: grade.value for name, grade in grades.items() if name in shot.measured.findings}
        if shown or (shot.outline and shot.part != "underside"):
            yield key, shown


def export_labels(store: Store, path: Path) -> None:
    """A ZIP of every corrected or confirmed photo. Names, numbers, notes and dates stay out of it."""
    rows, profiles = [], {}
    with zipfile.ZipFile(path, "w") as archive:
        for visit in store.all_visits():
            for key, grades in labelled_shots(visit):
                shot = visit.shots[key]
                row = {"image": f"images/{key}.jpg", "patient": visit.patient, **grades}
                archive.writestr(f"{FOLDER}/{row['image']}", store.photo(key))
                # The machine's own outline is no label.
                if shot.outline and shot.part != "underside":
                    row["mask"] = f"masks/{key}.png"
                    archive.writestr(f"{FOLDER}/{row['mask']}", png_of(fill(np.array(shot.outline), shot.machine.size)))
                if shot.profile:
                    row["profile"] = f"profiles/{profile_id(shot.profile)}.json"
                    profiles[row["profile"]] = shot.profile
                rows.append(row | {f"machine_{name}": found.value for name, found in shot.machine.findings.items()})
        for name, profile in profiles.items():
            archive.writestr(f"{FOLDER}/{name}", profile.to_json())
        # A clinic's custom model adds findings.
        columns = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
        table = io.StringIO()
        csv.writer(table).writerows(map(inert, cells) for cells in [columns, *(map(row.get, columns) for row in rows)])
        archive.writestr(f"{FOLDER}/labels.csv", table.getvalue().encode("utf-8-sig"))
