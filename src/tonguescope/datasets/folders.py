"""Labels that a layout of folders gives: masks beside their photos, and a folder for each class."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from tonguescope.datasets.files import SYSTEM_FOLDERS, files_under, find_file, is_file
from tonguescope.datasets.grade_tables import grade_in
from tonguescope.datasets.photo_names import PHOTO_FOLDER
from tonguescope.datasets.samples import Sample
from tonguescope.datasets.terms import split_named
from tonguescope.datasets.text import fault_at, place
from tonguescope.errors import FormatError
from tonguescope.language import Text

MASK_FOLDER = "masks"
NO_CLASS = Text(
    "it is in no class's folder. Move it into one, or away.", "不在任何类别的文件夹中。请把它移入某个类别，或移走。"
)


def children_of(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files and the system's."""
    return sorted(path for path in folder.glob("[!.]*") if path.name.lower() not in SYSTEM_FOLDERS)


def unwrapped(folder: Path) -> Path:
    """Go down through folders that hold nothing but another, as unpacking a ZIP leaves them."""
    children = children_of(folder)
    is_wrapper = len(children) == 1 and children[0].is_dir() and not children[0].is_symlink()
    return unwrapped(children[0]) if is_wrapper else folder


def split_by_folder(photo: Path, root: Path) -> str:
    """The split that a folder between `root` and the photo names, as Roboflow and Ultralytics keep them."""
    is_within = is_file(photo) and photo.resolve().parent.is_relative_to(root)
    inner = photo.resolve().parent.relative_to(root).parts if is_within else ()
    return next(filter(None, map(split_named, inner)), "")


def samples_in_masks(folder: Path, photos: Path | None) -> Iterator[Sample]:
    """Read masks that have their photos' names. The photos are in `photos`, or in `images` beside this folder."""
    for mask in files_under(folder):
        inner = mask.relative_to(folder).with_suffix("").as_posix()
        yield Sample(find_file(inner, photos or folder.absolute().parent / PHOTO_FOLDER), place(mask), mask_file=mask)


def samples_in_classes(folder: Path, finding: str) -> Iterator[Sample]:
    """Give each photo the value that its folder names. Folders that name a split, or hold every photo, name none."""
    inner = {photo: photo.relative_to(folder).parent.parts for photo in files_under(folder)}
    classes = {photo: [part for part in parts if not split_named(part)] for photo, parts in inner.items()}
    levels = zip(*(parts[:-1] for parts in classes.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    for photo, parts in classes.items():
        if not parts:
            raise FormatError(fault_at(place(photo), NO_CLASS))
        sample = Sample(photo, place(photo), split=next(filter(None, map(split_named, inner[photo])), ""))
        if grade := grade_in(parts[shared], finding, place(photo.parent)):
            sample.add_vote(finding, str(folder), grade, sample.where)
        yield sample
