"""The published methods beside ours, on the same `test` photos. Run fit.py first. Linux only.

    python -m benchmarks.published.compare DATA FOLDER

Each method has a process of its own. Its memory is what that process gains, once the libraries are loaded.
"""

import multiprocessing
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

import tonguescope
from benchmarks.accuracy import five_classes
from benchmarks.accuracy.study import Study
from benchmarks.figures import mean, mean_of_means, rank_correlation, rate, table
from benchmarks.published import classical
from benchmarks.published.tasks import TRAINED, Trained, labelled
from tonguescope.learning.metrics.outlines import outline_figures

OURS = "tonguescope"
UNTRAINED = {"outline": ("Otsu", "Snake"), "coating": ("K-means",), "tooth marks": (), "photo check": ()}
FIGURES = {
    "outline": ("mIoU", "tongue IoU", "the same, `wild`"),
    "coating": ("Spearman with the data's model",),
    "tooth marks": ("balanced accuracy, present or not",),
    "photo check": ("accuracy, five classes",),
}


def ours(task, pixels):
    if task == "photo check":
        return five_classes.CLASSES.index(five_classes.class_of(tonguescope.check(pixels, whole_face=True).codes))
    result = tonguescope.analyze(pixels)
    if task == "outline":
        return result.tongue.mask if result.tongue else np.zeros(pixels.shape[:2], bool)
    if task == "coating":
        return result.measurements.get("coating_coverage", 0)
    return int(result.findings["tooth_marks"].value != "none") if "tooth_marks" in result.findings else -1


def trained(method, folder):
    import torch

    from benchmarks.published.architectures import build

    network = build(method.name, method.classes).eval()
    network.load_state_dict(torch.load(method.file(folder), weights_only=True, mmap=True)["network"])

    @torch.inference_mode()
    def predict(pixels, tongue):
        scores = network(torch.from_numpy(method.fitted(pixels, tongue))[None])[0][0].numpy()
        return (
            cv2.resize(scores[1] - scores[0], pixels.shape[1::-1]) > 0 if method.task == "outline" else scores.argmax()
        )

    return predict


def megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def figures(task, outcomes):
    """Each outcome is the answer (for an outline, its figures), the label and the set."""
    answers, labels, sets = map(np.array, zip(*outcomes, strict=True))
    if task == "outline":
        return mean(answers[:, 3]), mean(answers[:, 0]), mean(answers[sets == "wild", 0])
    if task == "coating":
        return [rank_correlation(answers, labels)]
    right = answers == labels
    return [mean_of_means([right[labels == 0], right[labels == 1]]) if task == "tooth marks" else rate(right)]


def measure(task, method, data, folder):
    if isinstance(method, Trained):
        from benchmarks.published import architectures  # noqa: F401
    elif method == "Snake":
        classical.snake(np.zeros((9, 9, 3), np.uint8))
    study, before = Study(data, None, "test"), megabytes("VmRSS")
    predict = {
        OURS: lambda pixels, _: ours(task, pixels),
        "Otsu": lambda pixels, _: classical.otsu(pixels),
        "Snake": lambda pixels, _: classical.snake(pixels),
        "K-means": classical.k_means,
    }.get(method) or trained(method, folder)
    outcomes, times, gained = [], [], []
    for pixels, tongue, label, source in labelled(study, task):
        start = time.perf_counter()
        answer = predict(pixels, tongue)
        times.append(1000 * (time.perf_counter() - start))
        gained.append(megabytes("VmRSS") - before)
        outcomes.append((outline_figures(answer, label), 0, source) if task == "outline" else (answer, label, source))
    title, how = method, ""
    if isinstance(method, Trained):
        title, how = (
            method.title,
            f"{method.side} px, {method.steps * method.batch:,} samples; published at {method.published}",
        )
    return title, *figures(task, outcomes), f"{np.median(times):.1f}", f"{np.median(gained):.0f}", how


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, untrained in UNTRAINED.items():
            methods = [*untrained, *(method for method in TRAINED if method.task == name), OURS]
            rows = [pool.submit(measure, name, method, *paths).result() for method in methods]
            print(table((name, *FIGURES[name], "ms", "MB", "cut down to"), rows), flush=True)
