"""Where a rebuild keeps its crops and checkpoints. They show patients, so they stay out of the model folder."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path

from recipes.data import Example
from tonguescope.datasets.files import sha256_of


def cache_folder(examples: Iterable[Example], *settings: object) -> Path:
    """Make a private folder named for these photos, labels and settings and for the recipes' code.

    A rebuild therefore resumes only from its own work. TONGUESCOPE_CACHE moves it from the user's cache folder.
    """
    digest = hashlib.sha256(ascii(settings).encode())
    for example in examples:
        contents = [sha256_of(file) for file in (example.path, example.mask_file) if file]
        digest.update(ascii((example.source, example.row, example.cells, contents)).encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    root = Path(os.environ.get("TONGUESCOPE_CACHE") or user_cache_path("tonguescope"))
    folder = root / f"rebuild-{digest.hexdigest()[:16]}"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder
