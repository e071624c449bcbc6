"""One split of a data folder, analysed once for all the sections that need it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from recipes.data import Example, Part, read_examples
from tonguescope import Analysis, Analyzer
from tonguescope.datasets.text import UTF8
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.learning.augment import random_light

CLINIC_SETS = ("tonguexpert", "biohit", "closeup", "lowerface", "camera2")
TONGUE_SETS = (*CLINIC_SETS, "wild")
Change = Callable[[Pixels, np.random.Generator], Pixels]


def relit(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    return relight(pixels, random_light(rng))


class Study:
    def __init__(
        self, data: Path, analyzer: Analyzer, part: Part, plots: Path | None = None, encoding: str = UTF8
    ) -> None:
        self.analyzer, self.part, self.plots = analyzer, part, plots
        self._examples = read_examples(data, "fit", "validation", "test", encoding=encoding)
        self._results: dict[tuple[Path, Change | None], Analysis] = {}

    def examples(self, *sources: str) -> list[Example]:
        return [example for example in self._examples if example.source in sources and example.part == self.part]

    def training(self, source: str) -> list[Example]:
        return [example for example in self._examples if example.source == source and example.part != "test"]

    def tongues(self, *sources: str) -> list[Example]:
        return [example for example in self.examples(*sources) if example["mask"]]

    def result(self, example: Example, change: Change | None = None) -> Analysis:
        key = example.path, change
        if key not in self._results:
            photo = change(example.pixels(), np.random.default_rng(example.row)) if change else example.path
            self._results[key] = self.analyzer.analyze(photo)
        return self._results[key]


def value_of(result: Analysis, name: str) -> str:
    return result.findings[name].value if name in result.findings else "withheld"
