"""How often `batch --compare` finds a difference between groups that were dealt at random.

python -m benchmarks.shuffled_groups RESULTS.CSV [SHUFFLES]

Each row is taken for one patient. A tenth of them form one group, since small groups strain the tests most.
"""

import csv
import sys
from pathlib import Path

import numpy as np

from tonguescope.models.manifest import Manifest
from tonguescope.study.columns import measure_columns, signs_in
from tonguescope.study.comparison import ALPHA, compare_groups
from tonguescope.study.inputs import Job
from tonguescope.study.observations import Observations
from tonguescope.study.survey import Survey

if __name__ == "__main__":
    measures, shuffles = measure_columns((), research=False), int(sys.argv[2]) if sys.argv[2:] else 100
    with Path(sys.argv[1]).open(encoding="utf-8-sig", newline="") as file:
        rows = [{k: float(v) if k in measures else v for k, v in row.items() if v} for row in csv.DictReader(file)]
    rng, with_discovery, p_values = np.random.default_rng(0), 0, []
    for _ in range(shuffles):
        observations = Observations(signs_in(Manifest()), measures, Survey(listed={"arm": False}, compared="arm"))
        for row, place in zip(rows, rng.permutation(len(rows)), strict=True):
            observations.add(Job("", Path(), columns={"arm": str(place < len(rows) // 10)}), row)
        comparison = compare_groups(observations)
        with_discovery += comparison.discoveries > 0
        p_values += [variable.significance.p for variable in comparison.tested]
    print(f"{len(rows)} photos: {with_discovery} of {shuffles} shuffles gave any discovery.")
    print(f"{np.mean(np.array(p_values) < ALPHA):.1%} of {len(p_values)} uncorrected p-values were under {ALPHA}.")
