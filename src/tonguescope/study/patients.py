"""Joining a sheet with one row a patient onto the photos."""

import re
from pathlib import Path, PurePosixPath

from tonguescope.datasets.tables import is_blank, read_table
from tonguescope.datasets.text import tidy_name
from tonguescope.study.factors import level_key
from tonguescope.study.refusals import refusal


class PatientSheet:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self._rows: dict[str, dict[str, str]] = {}
        self._joined: set[str] = set()
        self._unjoined: set[str] = set()
        for line, cells in read_table(path, encoding, key="patient"):
            # These belong to a photo, and its list gives them.
            cells = {name: cell for name, cell in cells.items() if name not in ("photo", "mask", "profile")}
            if not is_blank(cells["patient"]) and self._rows.setdefault(tidy_name(cells["patient"]), cells) != cells:
                raise refusal("repeated_patient", path=path, line=line, patient=cells["patient"])
        if not self._rows:
            raise refusal("no_patients", path=path)

    def joined(self, photo: str, columns: dict[str, str]) -> dict[str, str]:
        """A photo's columns with its patient's added. Without a `patient` column, the photo's path names them."""
        key = tidy_name(columns["patient"]) if "patient" in columns else self._named_by(photo)
        if key not in self._rows:
            self._unjoined.add(photo)
            return columns
        self._joined.add(key)
        row, given = self._rows[key], {name: cell for name, cell in columns.items() if not is_blank(cell)}
        for name in (row.keys() & given.keys()) - {"patient"}:
            if not is_blank(row[name]) and level_key(row[name]) != level_key(given[name]):
                parts = {"photo": photo, "name": name, "listed": given[name], "joined": row[name]}
                raise refusal("conflicting_patient", path=self.path, **parts)
        return columns | row | given

    def _named_by(self, photo: str) -> str:
        """The patient whose identifier is the photo's folder, or starts its name, as in P07/a.jpg and P07_2.jpg."""
        path = PurePosixPath(photo)
        stem = tidy_name(path.stem)
        starts = [stem, *(stem[: cut.start()] for cut in reversed(list(re.finditer(r"[_.(]", stem))))]
        by_name = next((start for start in starts if start in self._rows), "")
        by_folder = next((key for key in map(tidy_name, reversed(path.parts[:-1])) if key in self._rows), "")
        if by_name and by_folder and by_name != by_folder:
            first, second = (self._rows[key]["patient"] for key in (by_folder, by_name))
            raise refusal("ambiguous_patient", photo=photo, first=first, second=second)
        return by_name or by_folder

    @property
    def photos_without_a_row(self) -> list[str]:
        return sorted(self._unjoined)

    @property
    def patients_without_a_photo(self) -> list[str]:
        return [row["patient"] for key, row in self._rows.items() if key not in self._joined]

    def check(self) -> None:
        """Raise if nothing joined, once every photo has been through `joined`."""
        if not self._joined:
            raise refusal("no_patient_joins", path=self.path, patient=self.patients_without_a_photo[0])
