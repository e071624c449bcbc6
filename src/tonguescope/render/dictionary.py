"""The dictionary of measurements, in Markdown."""

from tonguescope.signs import MEASUREMENTS
from tonguescope.signs.research import research_dictionary
from tonguescope.signs.sign import Measure


def dictionary_markdown() -> str:
    def rows(measures: dict[str, Measure]) -> str:
        lines = [
            f"| `{name}` | {measure.unit} | {measure.meaning} |".replace("*", r"\*")
            for name, measure in measures.items()
        ]
        return "\n".join(["| name | unit | meaning |", "|---|---|---|", *lines])

    return f"""# Measurements

Printed by `tonguescope dictionary`. A measurement is absent when its part is not in the photo, or when its
finding is withheld. Colours are taken after colour correction. Left and right are the person's own, in a
photo that is not mirrored.

{rows(MEASUREMENTS)}

## Research measurements

With `research=True` or `--research`. Each name follows `tongue_`, `body_` or `coating_`. They are taken on
a grid where the tongue's longer side is about 134 cells.

{rows(research_dictionary())}
"""
