"""A study's counts and sums, gathered row by row."""

import json
import sqlite3
import weakref
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.models.manifest import Manifest
from tonguescope.signs import FINDINGS
from tonguescope.study.columns import Row, column_of
from tonguescope.study.inputs import Job

PLACES = ("body", "coating", "surround")
# More groups than this are people or days, not devices.
MOST_DEVICES = 12
MOST_ERRORS = 50


@dataclass
class Device:
    photos: int = 0
    values: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    measured: int = 0
    lab_sums: Floats = field(default_factory=lambda: np.zeros((len(PLACES), 3)))


class Tally:
    def __init__(self, own: Manifest) -> None:
        self.values = {name: list(term.values) for name, term in FINDINGS.items()}
        self.values |= {name: list(grade.values) for name, grade in own.heads.items() if name not in FINDINGS}
        self.statuses: Counter[str] = Counter()
        self.problems: Counter[str] = Counter()
        self.errors: list[tuple[str, str]] = []
        self.duplicates = self.lost_corrections = 0
        self.everyone = Device()
        self.devices: dict[str, Device] = {}
        self.by_folder = True
        # The findings of each patient's first photo on each device. A nameless database spills to disk.
        self._firsts = sqlite3.connect("")
        self._firsts.execute("CREATE TABLE firsts (patient, device, found, PRIMARY KEY (patient, device))")
        weakref.finalize(self, self._firsts.close)

    def add(self, job: Job, row: Row) -> None:
        self.statuses[str(row["status"])] += 1
        if row["status"] == "error":
            if len(self.errors) < MOST_ERRORS:
                self.errors.append((job.name, str(row["reason"])))
            return
        self.problems.update(filter(None, str(row["reason"]).split("|")))
        if row["duplicate_of"]:
            self.duplicates += 1
            return
        self.by_folder &= "device" not in job.columns
        name = job.columns.get("device", job.name.rpartition("/")[0].removesuffix("/images"))
        devices = [self.everyone]
        if name in self.devices or len(self.devices) <= MOST_DEVICES:
            devices.append(self.devices.setdefault(name, Device()))
        found = tuple(str(row.get(column_of(finding), "")) for finding in self.values)
        labs = [row.get(f"{place}_lab_{axis}") for place in PLACES for axis in "lab"]
        for device in devices:
            device.photos += 1
            for finding, value in zip(self.values, found, strict=True):
                device.values[finding].update([value] if value else [])
            if "body_color" in row and None not in labs:
                device.measured += 1
                device.lab_sums += np.reshape(np.array(labs, float), (-1, 3))
        if job.columns.get("patient") and job.columns.get("device"):
            values = job.columns["patient"], name, json.dumps(found)
            self._firsts.execute("INSERT OR IGNORE INTO firsts VALUES (?, ?, ?)", values)

    def paired(self, finding: str, first: str, second: str) -> Counter[tuple[str, str]]:
        """How often each two values were found on two devices, in patients who were photographed on both."""
        query = """SELECT json_extract(a.found, ?1), json_extract(b.found, ?1)
                   FROM firsts a JOIN firsts b USING (patient) WHERE a.device = ?2 AND b.device = ?3"""
        return Counter(
            filter(all, self._firsts.execute(query, (f"$[{list(self.values).index(finding)}]", first, second)))
        )
