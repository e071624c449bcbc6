"""The order in which a rater sees the photos."""

import hashlib
import math
import random

from tonguescope.study.grading.store import Turn

# Raters go through the same blocks, each shuffled in their own way, so that unfinished work still overlaps.
BLOCK = 25
FEWEST_REPEATS = 3
REPEAT_AFTER = (25, 60)  # photos; long enough to forget a grade, and soon enough for a short sitting


def token_of(seed: str, *names: str) -> str:
    """A name that tells nothing of the photo, nor whether it is a repeat. As a sort key, it shuffles."""
    return hashlib.sha256(ascii((seed, *names)).encode()).hexdigest()[:20]


def common_order(seed: str, photos: list[str], sureness: dict[str, float]) -> list[str]:
    """The photos at random, or least sure first if they have been ranked."""
    return sorted(photos, key=lambda sha256: (sureness.get(sha256, 0), token_of(seed, sha256)))


def queue_of(seed: str, rater: str, photos: list[str], repeats: float) -> dict[str, Turn]:
    """A rater's turns in order, by token. `photos` are in the common order, and a share `repeats` comes twice."""
    block = min(BLOCK, max(len(photos) // 2, 1))
    tokens = {sha256: token_of(seed, rater, sha256, "first") for sha256 in photos}
    firsts = [
        sha256
        for start in range(0, len(photos), block)
        for sha256 in sorted(photos[start : start + block], key=tokens.__getitem__)
    ]
    placed = [(float(place), tokens[sha256], Turn(rater, sha256, "first")) for place, sha256 in enumerate(firsts)]
    count = min(max(math.ceil(repeats * len(photos)), FEWEST_REPEATS), len(photos)) if repeats else 0
    for place in (number * len(photos) // count for number in range(count)):
        token = token_of(seed, rater, firsts[place], "repeat")
        placed.append(
            (place + random.Random(token).uniform(*REPEAT_AFTER), token, Turn(rater, firsts[place], "repeat"))
        )
    return {token: turn for _, token, turn in sorted(placed)}
