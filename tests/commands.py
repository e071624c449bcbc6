"""Running the command as a user does."""

import csv
import subprocess
import sys

COMMAND = [sys.executable, "-m", "tonguescope"]


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def succeed(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(*arguments, **options):
    """What it said."""
    done = run(*arguments, **options)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def batch(source, out, *options):
    """The table's rows, by photo."""
    succeed("batch", source, "--out", out, "--workers", "2", *options)
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["photo"]: row for row in csv.DictReader(file)}
