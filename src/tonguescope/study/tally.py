"""How a study's photos fared, counted row by row."""

from collections import Counter
from dataclasses import dataclass, field

from tonguescope.study.columns import Row

MOST_ERRORS = 50  # that the page lists


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    problems: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, str]] = field(default_factory=list)  # photo and reason
    duplicates: int = 0
    # These count only the photos that the statistics use.
    with_problems: int = 0
    corrected: int = 0
    color_methods: Counter[str] = field(default_factory=Counter)
    with_tongue: int = 0  # duplicates too

    def add(self, row: Row) -> bool:
        """Count a row, and say whether the statistics use it: they leave out errors and duplicates."""
        self.statuses[row["status"]] += 1
        if row["status"] == "error":
            if len(self.errors) < MOST_ERRORS:
                self.errors.append((row["photo"], row["reason"]))
            return False
        self.problems.update(filter(None, row["reason"].split("|")))
        self.with_tongue += row["sureness"] is not None
        if row["duplicate_of"]:
            self.duplicates += 1
            return False
        self.with_problems += row["status"] == "unusable"
        self.corrected += bool(row["corrected"])
        self.color_methods[row["color_method"]] += 1
        return True
