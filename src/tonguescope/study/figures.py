"""A study's figures. They need Matplotlib, from the `study` extra."""

from collections.abc import Iterator
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tonguescope.language import Language
from tonguescope.language.study import STUDY
from tonguescope.render.plots import panels
from tonguescope.study.comparison import Comparison
from tonguescope.study.observations import LAB_COLUMNS, Observations
from tonguescope.study.printed_tables import decimals_for, measure_label, number
from tonguescope.study.repeatability import Repeatability
from tonguescope.study.scales import DISTINCT_INKS, inks_of, is_dark
from tonguescope.study.summary import Summary

LEAST_LABELLED = 9  # per cent; a narrower bar has no room for its number
MOST_VECTOR_POINTS = 1000  # in a panel; more are drawn as one picture
LABEL_WIDTH = 22  # characters
RULE_INK, POINT_INK = "#8a9497", "#1e6357"


def draw_figures(summary: Summary, language: Language) -> Iterator[tuple[str, Figure]]:
    """Each figure that the study has data for, with its name."""
    observations = summary.observations
    # The colours, and the measure that stands beside each finding. The tables have the rest.
    chief = {*LAB_COLUMNS["body"], *LAB_COLUMNS["coating"], *(sign.measurement for sign in observations.signs.values())}
    if comparison := summary.comparison:
        if comparison.findings:
            yield "findings", draw_findings(comparison, observations, language)
        if any(any(measure.hedges_gs) for measure in comparison.measures if measure.name in chief):
            yield "effects", draw_effects(comparison, observations, chief, language)
    if summary.repeatability and chief & summary.repeatability.measures.keys():
        yield "bland-altman", draw_bland_altman(summary.repeatability, observations, chief, language)


def draw_findings(comparison: Comparison, observations: Observations, language: Language) -> Figure:
    """Each finding's values by group, as stacked bars."""
    figure, axes = panels(len(comparison.findings), (4.3, 1.45 + 0.36 * len(comparison.groups)))
    for panel, finding in zip(axes, comparison.findings, strict=True):
        sign, counts = observations.signs[finding.name], np.array(finding.counts)
        shares = 100 * counts / np.maximum(counts.sum(1, keepdims=True), 1)
        rows, starts, bars, labels = np.arange(len(counts)), shares.cumsum(1) - shares, [], []
        for text, ink, share, start in zip(sign.values.values(), inks_of(sign), shares.T, starts.T, strict=True):
            if share.any():
                bars.append(panel.barh(rows, share, left=start, color=ink, edgecolor=RULE_INK, linewidth=0.5))
                labels.append(text[language])
                numbers = [f"{each:.0f}%" if each >= LEAST_LABELLED else "" for each in share]
                panel.bar_label(bars[-1], numbers, label_type="center", size=8, color="w" if is_dark(ink) else "k")
        sizes = zip(comparison.groups, finding.patients, strict=True)
        panel.set_yticks(rows, [f"{fill(name, LABEL_WIDTH)}\nn = {count}" for name, count in sizes], size=8)
        panel.set(xlim=(0, 100), xticks=[], ylim=(len(rows) - 0.5, -0.5))
        panel.set_title(sign.name[language], size=10, loc="left", weight="bold")
        panel.spines[:].set_visible(False)
        legend: dict[str, Any] = {"frameon": False, "fontsize": 8, "handlelength": 1, "columnspacing": 1}
        columns = 4 if len(bars) <= 4 else 3
        panel.legend(bars, labels, loc="upper left", bbox_to_anchor=(0, 0), ncols=columns, **legend)
    figure.supxlabel(STUDY["share_axis"][language], size=9)
    return figure


def draw_effects(comparison: Comparison, observations: Observations, names: set[str], language: Language) -> Figure:
    """A forest plot of each measure's Hedges' g."""
    measures = [measure for measure in comparison.measures if measure.name in names and any(measure.hedges_gs)]
    reference, *others = comparison.groups
    figure, (panel,) = panels(1, (8, 1.3 + len(measures) * (0.16 + 0.12 * len(others))))
    for index, (group, ink) in enumerate(zip(others, cycle(DISTINCT_INKS)), 1):
        found = [(row, *g) for row, measure in enumerate(measures) if (g := measure.hedges_gs[index])]
        rows, values, lows, highs = np.reshape(found, (-1, 4)).T
        rows += 0.7 * (index - (len(others) + 1) / 2) / len(others)
        label = STUDY["against"].format(name=group, reference=reference)[language]
        panel.errorbar(values, rows, xerr=(values - lows, highs - values), fmt="o", ms=4, color=ink, label=label)
    panel.axvline(0, color=RULE_INK, linewidth=0.8, zorder=0)
    panel.set_yticks(range(len(measures)), [observations.measures[each.name].name[language] for each in measures])
    panel.set(xlabel=STUDY["mean_effect"][language], ylim=(len(measures) - 0.4, -0.6))
    panel.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", frameon=False, ncols=min(len(others), 2))
    return figure


def draw_bland_altman(
    repeatability: Repeatability, observations: Observations, names: set[str], language: Language
) -> Figure:
    """Each patient's difference between two photos against their mean, with the bias and limits of agreement."""
    measures = {name: measure for name, measure in repeatability.measures.items() if name in names}
    figure, axes = panels(len(measures), (4.3, 2.5))
    for panel, (name, measure) in zip(axes, measures.items(), strict=True):
        (first, second), (bias, lower, upper) = measure.pairs.T, measure.bland_altman
        many = len(first) > MOST_VECTOR_POINTS
        dots: dict[str, Any] = {
            "ms": 1 if many else 3.5,
            "alpha": 0.6,
            "mew": 0,
            "color": POINT_INK,
            "rasterized": many,
        }
        panel.plot((first + second) / 2, second - first, "o", **dots)
        limits = [("limit_line", lower, "--", "top"), ("limit_line", upper, "--", "bottom")] if upper > lower else []
        for key, level, style, side in [("bias_line", bias.value, "-", "center"), *limits]:
            panel.axhline(level, color=RULE_INK, linewidth=0.8, linestyle=style)
            label = STUDY[key][language].format(value=number(level, decimals_for((upper - lower) / 4)))
            panel.text(1.01, level, label, transform=panel.get_yaxis_transform(), va=side, size=8)
        panel.set_title(measure_label(observations.measures[name])[language], size=10, loc="left", weight="bold")
        panel.tick_params(labelsize=8)
        panel.locator_params(nbins=4)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(STUDY["mean_axis"][language], size=10)
    figure.supylabel(STUDY["difference_axis"][language], size=10)
    return figure
