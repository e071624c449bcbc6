"""The raters' progress and agreement, as tables for the page."""

from collections import Counter, defaultdict
from statistics import median
from typing import Any

from tonguescope.language import Language
from tonguescope.language.grading import PAGE
from tonguescope.statistics.estimate import Estimate
from tonguescope.study.grading.agreement import Agreement, agreements, open_disputes
from tonguescope.study.grading.session import Session
from tonguescope.study.printed_tables import NOTHING, number, with_interval

PAIR_HEADER = ("finding", "raters", "photo_column", "agreement", "kappa", "weights")
HEADERS = {
    "raters": ("raters", "photo_column", "repeats", "seconds"),
    "all": ("finding", "photo_column", "agreement", "fleiss", "ac1", "disputes"),
    "between": PAIR_HEADER,
    "within": PAIR_HEADER,
}


def report_tables(session: Session, language: Language) -> list[dict[str, Any]]:
    """Each table that has rows, with its title and header."""
    looks, rows = session.looks(), defaultdict[str, list[list[object]]](list)
    counts = Counter((turn.rater, turn.occasion) for turn in looks)
    for rater in sorted(rater for rater, occasion in counts if occasion == "first"):
        seconds = median(look.seconds for turn, look in looks.items() if turn[::2] == (rater, "first"))
        rows["raters"].append([rater, counts[rater, "first"], counts[rater, "repeat"], f"{seconds:.1f}"])
    disputes = Counter(finding for findings in open_disputes(looks).values() for finding in findings)
    for found in agreements(looks, session.rubric):
        name = session.rubric.sign(found.finding).name[language]
        rows[found.scope].append([name, *figures_of(found, disputes[found.finding], language)])
    return [
        {"key": key, "title": PAGE[key][language], "header": [PAGE[k][language] for k in header], "rows": rows[key]}
        for key, header in HEADERS.items()
        if rows[key]
    ]


def coefficient(value: float | None) -> str:
    return NOTHING if value is None else number(value, 2)


def figures_of(found: Agreement, disputes: int, language: Language) -> list[object]:
    shared = [found.photos, f"{found.agreement:.0%}"]
    if found.scope == "all":
        return [*shared, coefficient(found.kappa), coefficient(found.ac1), disputes]
    figures = [each for each in (found.kappa, found.kappa_low, found.kappa_high) if each is not None]
    kappa = with_interval(Estimate(*figures), language) if len(figures) > 1 else coefficient(found.kappa)
    return [" · ".join(found.raters), *shared, kappa, PAGE["quadratic" if found.weighted else "unweighted"][language]]
