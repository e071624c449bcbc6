"""YOLO's text files: one for each photo, in fractions of its size, with a list of the classes."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import numpy as np

from tonguescope.datasets.annotation import Annotation, Shape, validated
from tonguescope.datasets.files import files_under, find_file, is_file
from tonguescope.datasets.photo_names import PHOTO_FOLDER, find_photo
from tonguescope.datasets.splits import safest_split
from tonguescope.datasets.terms import OUTLINE, kind_named, split_named
from tonguescope.datasets.text import CANNOT_READ, fault_at, place, read_label_file
from tonguescope.errors import FormatError
from tonguescope.imaging.geometry import corners_of
from tonguescope.language import Text

LABEL_FOLDER = "labels"
YAML_SUFFIXES = {".yaml", ".yml"}
CLASS_LISTS = ("data.yaml", "data.yml", "dataset.yaml", "dataset.yml", "classes.txt", "obj.names", "labels/classes.txt")
# Text files that lie among the labels and are not labels.
OTHER_TEXTS = ("classes", "train", "trainval", "val", "valid", "test", "readme")
LARGEST_TEXT = 5_000_000  # bytes
NO_NAMES = Text("it is not YAML with `names` for every class", "不是在 `names` 中列出各类别名称的 YAML 文件")
BAD_LINE = Text("this is not a class id with a box or a polygon.", "此行不是“类别编号加方框或多边形”。")
IDS_DO_NOT_FIT = Text(
    "The class ids in {folder} run from {low} to {high}, and {listed} names {count}.",
    "{folder} 中的类别编号从 {low} 到 {high}，而 {listed} 只列了 {count} 类。",
)
IDS_AMBIGUOUS = Text(
    "No label in {folder} has the first or the last class id, "
    "so id {low} may be {from_0} or, counting from 1, {from_1}. "
    "Say which in {yaml}, with the line `names: {names_0}` or `names: {names_1}`.",
    "{folder} 中没有用到第一个和最后一个类别编号，因此编号 {low} 可能是 {from_0}，若从 1 起算则是 {from_1}。"
    "请在 {yaml} 中写明：`names: {names_0}` 或 `names: {names_1}`。",
)


@dataclass(frozen=True)
class Description:
    """What a class list or an Ultralytics YAML says of a set."""

    names: dict[int, str]
    ids_are_known: bool  # else they may start from 0 or 1
    root: Path
    parts: list[tuple[str, Path]]  # each split, with a folder of its photos or a list of them
    is_complete: bool = False  # the parts are all there, and any other label file is meant to stay out


def class_list(folder: Path) -> Path | None:
    return next(filter(is_file, (find_file(name, folder) for name in CLASS_LISTS)), None)


def lines_in(path: Path, encoding: str) -> list[str]:
    return [line.strip() for line in read_label_file(path, encoding, LARGEST_TEXT).splitlines()]


def twin(path: Path, old: str = PHOTO_FOLDER, new: str = LABEL_FOLDER) -> Path:
    """The same place among the labels as among the photos: the last folder called `old` is swapped."""
    above = next((folder for folder in (path, *path.parents) if folder.name == old), None)
    return above.with_name(new) / path.relative_to(above) if above else path


def plain(path: Path) -> Path:
    """An absolute path with no `..`. Links stay, since a linked folder's twin lies beside the link."""
    return Path(os.path.normpath(path.absolute()))


def is_there(part: Path) -> bool:
    """A set may come with its labels alone."""
    return any(map(os.path.exists, (part, twin(part))))


def describe_list(path: Path, folder: Path, encoding: str) -> Description:
    """Read a plain list of classes, with Darknet's lists of each split's photos if they lie beside it."""
    parts = [
        (split, listing) for listing in sorted(folder.glob("*.[tT][xX][tT]")) if (split := split_named(listing.stem))
    ]
    # Label Studio, which writes notes.json, counts from 0.
    return Description(
        dict(enumerate(filter(None, lines_in(path, encoding)))), is_file(folder / "notes.json"), folder, parts
    )


def describe_yaml(path: Path, encoding: str) -> Description:
    """Read Ultralytics' YAML. Its `path` is often one on another machine, or starts from a folder of sets."""
    import yaml

    try:
        # This loader builds only text, lists and maps, so a class called `no` stays one.
        content = yaml.load(read_label_file(path, encoding, LARGEST_TEXT), yaml.BaseLoader)
        names = content["names"]
    except (yaml.YAMLError, TypeError, KeyError, RecursionError) as error:
        raise FormatError(CANNOT_READ.format(path=path, reason=NO_NAMES)) from error
    entries = [
        (split_named(key), entry.replace("\\", "/"))
        for key, value in content.items()
        if split_named(key) and value
        for entry in validated(list[str], value if isinstance(value, list) else [value], path)
    ]
    here, stated = path.absolute().parent, validated(str, content.get("path", ""), path).replace("\\", "/")
    described = Description(
        validated(dict[int, str], dict(enumerate(names)) if isinstance(names, list) else names, path),
        isinstance(names, dict) or "roboflow" in content,
        here,
        [],
    )
    if not all(described.names.values()):
        raise FormatError(CANNOT_READ.format(path=path, reason=NO_NAMES))
    roots = here / stated, here.parent / stated, here / "datasets" / stated, here / PureWindowsPath(stated).name, here
    for root in roots:
        # Roboflow writes `../train/images` for a folder that is beside the YAML.
        places = [
            (split, [find_file(name, root) for name in (entry.removeprefix("../"), entry)]) for split, entry in entries
        ]
        parts = [(split, next(filter(is_there, tried), tried[0])) for split, tried in places]
        if any(is_there(part) for _, part in parts):
            is_complete = all(is_there(part) for split, part in parts if split != "test")
            return replace(described, root=root, parts=parts, is_complete=is_complete)
    return described


def labels_listed(part: Path, root: Path, encoding: str) -> Iterator[Path]:
    """The label files of a folder of photos, or of a list of them whose paths may start on another machine."""
    if not is_file(part):
        for folder in filter(os.path.isdir, dict.fromkeys((twin(part), part))):
            yield from files_under(folder, {".txt"})
        return
    for line in filter(None, lines_in(part, encoding)):
        steps = (os.path.splitext(line)[0] + ".txt").replace("\\", "/").split("/")  # noqa: PTH122
        tails = (base / "/".join(steps[start:]) for start in range(len(steps)) for base in (part.parent, root))
        if label := next(filter(is_file, (label for tail in tails for label in (twin(tail), tail))), None):
            yield label


def read_rows(path: Path, encoding: str) -> list[tuple[int, Shape]]:
    """Read each class id with its shape. A box may have a detector's score after it."""
    rows = []
    for line, text in enumerate(lines_in(path, encoding), 1):
        try:
            if text:
                number, *values = map(float, text.replace(",", ".").split())
                if len(values) in (4, 5):
                    x, y, width, height = values[:4]
                    values = corners_of((x - width / 2, y - height / 2, x + width / 2, y + height / 2)).ravel().tolist()
                if len(values) < 6 or not number.is_integer():
                    raise ValueError
                rows.append((int(number), Shape.of("unnamed", np.array(values))))
        except ValueError as error:
            raise FormatError(fault_at(place(path, line), BAD_LINE)) from error
    return rows


def first_id(used: set[int], described: Description, listed: Path) -> int:
    """Whether the class ids start from 0 or from 1. Raise if neither fits, or if both do and nothing says which."""
    names, folder = described.names, described.root
    fitting = [first for first in (0, 1) if {number - first for number in used} <= names.keys()]
    if not fitting:
        fault = IDS_DO_NOT_FIT.format(folder=folder, low=min(used), high=max(used), listed=listed, count=len(names))
        raise FormatError(fault, "class_ids")
    if used and len(fitting) > 1 and not described.ids_are_known:
        parts: dict[str, object] = {"folder": folder, "low": min(used)}
        for first in fitting:
            numbered = (f"{number + first}: {json.dumps(name, ensure_ascii=False)}" for number, name in names.items())
            parts |= {f"from_{first}": names[min(used) - first], f"names_{first}": f"{{{', '.join(numbered)}}}"}
        yaml = listed if listed.suffix.lower() in YAML_SUFFIXES else folder / CLASS_LISTS[0]
        raise FormatError(IDS_AMBIGUOUS.format(yaml=yaml, **parts), "class_ids")
    return fitting[0]


def read(folder: Path, listed: Path, photos: Path | None, encoding: str, is_ours: bool) -> list[Annotation]:
    """Read a set whose classes are in `listed`. Our own exports count from 0."""
    is_yaml = listed.suffix.lower() in YAML_SUFFIXES
    described = describe_yaml(listed, encoding) if is_yaml else describe_list(listed, folder, encoding)
    splits: dict[Path, set[str]] = {}
    for split, part in described.parts:
        for label in labels_listed(part, described.root, encoding):
            splits.setdefault(plain(label), set()).add(split)
    lists = {plain(part) for _, part in described.parts}
    everything = (label for label in files_under(plain(described.root), {".txt"}) if label not in lists)
    files = {}
    for label in sorted(splits) if described.is_complete and splits else everything:
        folders = (
            twin(label.parent, LABEL_FOLDER, PHOTO_FOLDER),
            label.parent,
            photos,
            folder.absolute().parent / PHOTO_FOLDER,
        )
        photo = find_photo([label.stem], folders, photos)
        if label.name.split(".")[0].lower() not in OTHER_TEXTS or is_file(photo):
            files[label] = photo, read_rows(label, encoding)
    used = {number for _, rows in files.values() for number, _ in rows}
    first = first_id(used, replace(described, ids_are_known=described.ids_are_known or is_ours), listed)
    kinds = {number + first: kind_named(name) for number, name in described.names.items()}
    return [
        Annotation(
            photo,
            (1, 1),
            tuple(Shape(kinds[number], shape.points) for number, shape in rows),
            tuple(kinds.values()),
            split=safest_split(splits.get(label, ())),
        )
        for label, (photo, rows) in files.items()
    ]


def write(annotations: Iterable[Annotation], kinds: list[str], folder: Path, polygons: bool = False) -> None:
    """Write a set. One file cannot mix boxes with polygons, so the outline is kept only with `polygons`."""
    names = [OUTLINE, *kinds]
    (folder / LABEL_FOLDER).mkdir()
    for annotation in annotations:
        lines = []
        for shape in annotation.shapes:
            points = np.divide(shape.points, annotation.size)
            low, high = points.min(0), points.max(0)
            values = points.ravel() if polygons else [*(low + high) / 2, *(high - low)]
            lines.append(f"{names.index(shape.kind)} {' '.join(f'{value:.8f}' for value in values)}\n")
        (folder / LABEL_FOLDER / f"{annotation.photo.stem}.txt").write_text("".join(lines))
    (folder / "classes.txt").write_text("\n".join(names) + "\n", "utf-8")
    listed = json.dumps(names, ensure_ascii=False)
    (folder / "data.yaml").write_text(f"train: {PHOTO_FOLDER}\nval: {PHOTO_FOLDER}\nnames: {listed}\n", "utf-8")
