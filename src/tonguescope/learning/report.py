"""Labels and scores as Markdown."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tonguescope.datasets.samples import Labels, Sample
from tonguescope.language import Language, Text
from tonguescope.language.learning import SENTENCES, WORDS
from tonguescope.learning.custom.recipe import Training
from tonguescope.learning.evaluation import Evaluation
from tonguescope.learning.metrics import grades, outlines
from tonguescope.learning.metrics.intervals import bootstrap
from tonguescope.learning.scores import GradeScore, Scores
from tonguescope.models.manifest import Manifest
from tonguescope.statistics.agreement import multi_rater_agreement
from tonguescope.statistics.estimate import Estimate

NO_DATA = "–"
COMMA = Text(", ", "、")


def spelled(cell: object, language: Language) -> str:
    if not isinstance(cell, Estimate):
        return cell[language] if isinstance(cell, Text) else str(cell)
    interval = f" ({cell.low:z.2f}{WORDS['to'][language]}{cell.high:.2f})" * math.isfinite(cell.low)
    return f"{cell.value:z.3f}{interval}" if math.isfinite(cell.value) else NO_DATA


def table(header: Sequence[object], rows: Iterable[Sequence[object]], language: Language = "en") -> str:
    lines = [
        "| " + " | ".join(" ".join(spelled(cell, language).replace("|", r"\|").split()) for cell in row) + " |"
        for row in (header, *rows)
    ]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]]) + "\n"


def headings(*keys: str) -> list[Text | str]:
    """Abbreviations such as AUC stand as they are."""
    return [WORDS.get(key, key) for key in keys]


def sentence(key: str, language: Language, **parts: object) -> str:
    return SENTENCES[key].format(**parts)[language] + "\n"


def rater_agreement(samples: list[Sample], finding: str, values: tuple[str, ...]) -> list[Estimate]:
    votes = np.array([sample.tally(finding, values) for sample in samples])
    return bootstrap(lambda rows: multi_rater_agreement(votes[rows]), [sample.group for sample in samples])


def describe_labels(labels: Labels, language: Language = "en") -> str:
    """Say what there is, and how well the raters agree."""
    samples, outlined = labels.samples, sum(sample.has_outline for sample in labels.samples)
    rows: list[Sequence[object]] = [(WORDS["outline"], outlined, "")] if outlined else []
    agreements = []
    for finding, values in labels.values.items():
        counts = Counter(sample.grade(finding) for sample in samples if sample.votes[finding])
        shown = [f"{value or WORDS['tie'][language]} {counts[value]}" for value in (*values, "") if counts[value]]
        rows.append((finding, counts.total(), ", ".join(shown)))
        if len(values) > 1 and (shared := [sample for sample in samples if sample.tally(finding, values).sum() > 1]):
            agreements.append((finding, len(shared), *rater_agreement(shared, finding, values)))
    for kind in labels.kinds:
        boxes = [len(sample.boxes(kind)) for sample in samples if kind in sample.kinds]
        rows.append((WORDS["kind_boxes"].format(kind=kind), len(boxes), WORDS["drawn"].format(count=sum(boxes))))
    opening = "patients" if any(sample.patient for sample in samples) else "no_patients"
    parts = [
        sentence(opening, language, photos=len(samples), groups=len({sample.group for sample in samples})),
        table(headings("label", "photos", ""), rows, language),
    ]
    if agreements:
        header = headings("finding", "several_raters", "agreement", "Fleiss' κ", "Gwet's AC1")
        parts.append(table(header, agreements, language))
    if biased := [name for name in labels.values if any(s.grade(name) and name in s.corrections_only for s in samples)]:
        parts.append(sentence("corrections_only", language, names=", ".join(biased)))
    if labels.unused:
        parts.append(sentence("unused", language, names=", ".join(labels.unused)))
    return "\n".join(parts)


def grade_tables(rows: list[tuple[Text, GradeScore]], values: tuple[str, ...], language: Language) -> str:
    """One row for each score, then the first one's confusion table."""
    if not rows:
        return sentence("ungraded", language)
    first = rows[0][1]
    overall = [
        (name, each.photos, *each.figures.values(), f"{each.coverage:.2f}", f"{each.mean_candidates:.2f}")
        for name, each in rows
    ]
    by_value = [(value, *first.confusion[row], *first.by_value[value].values()) for row, value in enumerate(values)]
    header = WORDS["confusion"], *first.by_value, *headings("withheld", *grades.VALUE_MEASURES)
    return "\n".join(
        [
            table(headings("", "photos", *grades.MEASURES, "coverage", "candidates"), overall, language),
            sentence("majority", language, accuracy=spelled(first.majority_accuracy, language)),
            table(header, by_value, language),
        ]
    )


def score_sections(
    rows: list[tuple[Text, Scores]], labels: Labels, skipped: dict[str, Text], language: Language
) -> Iterator[str]:
    """A section for the outline, each finding and the marks, with a row for each of the named scores."""
    if outlined := [(name, s.outline.photos, *s.outline.figures.values()) for name, s in rows if s.outline]:
        header = headings("", "photos", *outlines.MEASURES)
        yield f"## {WORDS['outline'][language]}\n\n{table(header, outlined, language)}"
    for finding, values in labels.values.items():
        graded = [(name, scores.grades[finding]) for name, scores in rows if finding in scores.grades]
        body = f"{skipped[finding][language]}\n" if finding in skipped else grade_tables(graded, values, language)
        yield f"## {finding}\n\n{body}"
    if marked := [
        (kind, name, mark.photos, mark.boxes, mark.ap50)
        for kind in labels.kinds
        for name, scores in rows
        if (mark := scores.marks.get(kind))
    ]:
        header = headings("mark", "", "photos", "boxes", "AP50")
        yield f"## {WORDS['marks'][language]}\n\n{table(header, marked, language)}"


def describe_evaluation(evaluation: Evaluation, labels: Labels, language: Language = "en") -> str:
    rows = [
        (WORDS["all"], evaluation.overall),
        *((WORDS["fold"].format(number=number), scores) for number, scores in enumerate(evaluation.by_fold, 1)),
        *((WORDS["device"].format(name=name or "?"), scores) for name, scores in evaluation.by_device.items()),
    ]
    notes = [sentence("left_out", language, count=evaluation.left_out)] if evaluation.left_out else []
    return "\n".join([*notes, *score_sections(rows, labels, evaluation.skipped, language)])


def outputs_of(manifest: Manifest) -> list[Text]:
    marks = [WORDS["kind_marks"].format(kind=kind) for kind in manifest.detectors]
    return [*[WORDS["the_outline"]] * manifest.outline, *(Text(name, name) for name in manifest.heads), *marks]


def describe_training(training: Training, labels: Labels, language: Language = "en") -> str:
    rows = [(WORDS["custom"], training.custom), (WORDS["shipped"], training.shipped)]
    kept = outputs_of(training.kept)
    parts = [
        sentence("held_out", language),
        *score_sections(rows, labels, training.skipped, language),
        sentence("gives", language, names=COMMA.join(kept or [WORDS["nothing"]])),
    ]
    if dropped := [output for output in outputs_of(training.trained) if output not in kept]:
        parts.append(sentence("shipped_stays", language, names=COMMA.join(dropped)))
    return "\n".join(parts)
