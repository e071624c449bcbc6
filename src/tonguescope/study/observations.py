"""What the statistics need of each photo, kept as compact columns."""

from array import array
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from tonguescope.datasets.text import tidy_name
from tonguescope.imaging.arrays import Floats
from tonguescope.signs.sign import Sign
from tonguescope.statistics.agreement import cross_table
from tonguescope.study.columns import Column, Row
from tonguescope.study.factors import MISSING, Factor
from tonguescope.study.inputs import Job
from tonguescope.study.survey import Survey

PLACES = ("body", "coating", "surround")
LAB_COLUMNS = {place: [f"{place}_lab_{axis}" for axis in "lab"] for place in PLACES}


class Observations:
    """A finding is held as the index of its value. Whatever a photo lacks is NaN. Add every photo before reading."""

    def __init__(self, signs: dict[str, Sign[Any]], columns: dict[str, Column], survey: Survey) -> None:
        self.signs, self.survey = signs, survey
        # Without groups or patients, only the devices' colours are compared.
        needs_all = survey.compared is not None or "patient" in survey.listed
        colors = {name for names in LAB_COLUMNS.values() for name in names}
        self.measures = {name: c for name, c in columns.items() if c.measure and (needs_all or name in colors)}
        self._codes = {name: {value: code for code, value in enumerate(sign.values)} for name, sign in signs.items()}
        self._places = {name: place for place, name in enumerate([*signs, *self.measures])}
        self._cells = array("d")
        self.patient = Factor(tidy_name)
        self.group, self.device, self.folder, self.camera = Factor(), Factor(), Factor(str), Factor()

    def add(self, job: Job, row: Row) -> None:
        self._cells.extend([codes.get(row.get(name, ""), nan) for name, codes in self._codes.items()])
        self._cells.extend([row.get(name, nan) for name in self.measures])
        self.patient.add(job.columns.get("patient", ""))
        self.group.add(self.survey.group_of(job))
        self.device.add(job.columns.get("device", ""))
        self.folder.add(job.folder or ".")
        self.camera.add(row.get("camera_model") or "")

    def __len__(self) -> int:
        return len(self._cells) // len(self._places)

    def __getitem__(self, name: str) -> Floats:
        return np.frombuffer(self._cells)[self._places[name] :: len(self._places)].copy()

    @cached_property
    def patients(self) -> Floats:
        """Each photo's patient, numbered from 0. A photo that names none counts as a patient of its own."""
        codes = self.patient.codes()
        return np.unique(np.where(codes == MISSING, -1 - np.arange(len(codes)), codes), return_inverse=True)[1]

    @property
    def patient_count(self) -> int:
        return int(self.patients.max(initial=-1)) + 1

    @property
    def cameras(self) -> Factor:
        """What took each photo: the list's device, or else the model that the photo records."""
        return self.device if self.device.known else self.camera

    def by_patient(self, name: str, levels: Floats, count: int) -> Floats:
        """One value for each level and patient, or NaN. `levels` gives each photo's, from 0, or MISSING.

        It is the mean of a measure, and the commonest value of a finding, with a tie going to the earliest photo.
        """
        values = self[name]
        used = ~np.isnan(values) & (levels != MISSING)
        units, inverse = np.unique(levels[used] * self.patient_count + self.patients[used], return_inverse=True)
        result = np.full(count * self.patient_count, nan)
        if name in self.signs:
            codes = values[used].astype(int)
            votes = cross_table(inverse, codes, (len(units), len(self.signs[name].values)))
            earliest = np.ones(votes.shape)
            np.minimum.at(earliest, (inverse, codes), np.arange(len(codes)) / (len(codes) + 1))
            result[units] = (votes - earliest).argmax(1)
        else:
            # Rounding keeps the ties that summing would break, which rank tests count.
            result[units] = (np.bincount(inverse, values[used]) / np.bincount(inverse)).round(10)
        return result.reshape(count, -1)

    def counts(self, name: str, values: Floats) -> list[int]:
        """How many of these have each value of a finding."""
        present = values[~np.isnan(values)].astype(int)
        return list(np.bincount(present, minlength=len(self.signs[name].values)).tolist())


def renumbered(codes: Floats, order: list[int]) -> Floats:
    """Each code's place in `order`, or MISSING if it has none."""
    places = np.full(max([codes.max(initial=0), *order]) + 2, MISSING)
    places[order] = np.arange(len(order))
    return np.asarray(places[codes])
