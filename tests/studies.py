"""Running `batch` in this process, on photos or on made-up results."""

import csv
import hashlib
import io
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tonguescope.cli import app
from tonguescope.datasets.annotation import Annotation
from tonguescope.study.work import Outcome, work_on


class InlineWorkers:
    queue_length = 0

    def __init__(self, work):
        self.work, self.names = work, []

    def submit(self, job, settings):
        self.names.append(job.name)
        return partial(self.work, job, settings)

    def close(self):
        pass


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_list(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def command(*arguments, work=work_on):
    """What the command printed, and the photos that were analysed."""
    workers = InlineWorkers(work)
    with patch("tonguescope.study.workers.LocalWorkers", lambda _: workers), redirect_stdout(io.StringIO()) as printed:
        app([str(argument) for argument in arguments], standalone_mode=False)
    return printed.getvalue(), workers.names


def made_outcome(job, cells):
    """An outcome with these cells. Files with the same content are copies of one photo."""
    content = job.photo.read_bytes()
    row = {"status": "usable", "reason": "", "corrected": "", "sureness": 0.5, "color_method": "none"}
    row |= {"description": ["", ""], "sha256": hashlib.sha256(content).hexdigest(), **cells}
    return Outcome(row, hashlib.shake_128(content).digest(768), b"", Annotation(job.photo, (1, 1), ()))


def made_study(folder, photos, *options, listed=True, figures=False):
    """Run `batch` on photos that are each their list's columns and their result's cells. Gives page and output."""
    results, rows = {}, []
    for number, (columns, cells) in enumerate(photos):
        name = Path(columns.get("in", ""), f"{number:05}.jpg").as_posix()
        (folder / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "photos" / name).write_text(str(columns.get("copy_of", number)))
        results[name] = cells
        rows.append({"photo": name, **columns})
    source = write_list(folder / "photos" / "list.csv", rows) if listed else folder / "photos"
    with patch("tonguescope.study.page.find_spec", lambda _: figures):
        printed, _ = command(
            "batch", source, "--out", folder / "out", *options, work=lambda job, _: made_outcome(job, results[job.name])
        )
    return (folder / "out" / "study.html").read_text("utf-8"), printed
