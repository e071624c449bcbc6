"""The commands that look at photos."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from tonguescope import Analysis, Analyzer, Quality, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Lang, Models, Research, WholeFace
from tonguescope.cli.outputs import free_stem, write_outputs
from tonguescope.cli.terminal import ERROR, UNUSABLE, USABLE, complain, plain, show_analysis, show_quality
from tonguescope.imaging import png_of, read_photo
from tonguescope.language.phrases import PHRASES
from tonguescope.phantom import Phantom
from tonguescope.result import Point
from tonguescope.stored import write_whole

Photos = Annotated[list[Path], typer.Argument(help="JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each photo.")]

DEMO = Phantom(width=520, coating=0.5, yellow_coating=0.25, fissures=(0.3, 0.16), tooth_marks=6, wetness=0.25, seed=4)


def for_each(
    photos: list[Path],
    as_json: bool,
    work: Callable[[Path], Analysis | Quality],
    language: Literal["en", "zh"],
) -> None:
    """One bad photo does not stop the rest. The exit code is the worst outcome's."""
    worst = USABLE
    for path in photos:
        try:
            result = work(path)
        except TonguescopeError as error:
            complain(error)
            worst = ERROR
            continue
        if as_json:
            print(json.dumps({"photo": str(path), **result.to_dict()}, ensure_ascii=False))
        elif isinstance(result, Analysis):
            show_analysis(str(path), result, language)
        else:
            show_quality(str(path), result, language)
        quality = result.quality if isinstance(result, Analysis) else result
        worst = max(worst, USABLE if quality.ok else UNUSABLE)
    raise typer.Exit(worst)


def parse_point(text: str | None) -> Point | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError as error:
        raise TonguescopeError(f"--white takes a point as X,Y in pixels, not {text}.") from error
    return x, y


def analyze(
    photos: Photos,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(help="Write the result, mask, marked picture and report here.")] = None,
    lang: Lang = "en",
    whole_face: WholeFace = False,
    underside: Annotated[
        bool, typer.Option("--underside", help="The photos show the underside (experimental).")
    ] = False,
    profile: DeviceProfile = None,
    white: Annotated[str | None, typer.Option(metavar="X,Y", help="Where a white or grey card is.")] = None,
    gray_world: Annotated[
        bool, typer.Option("--gray-world", help="Take the average colour as grey. Not for close-ups.")
    ] = False,
    baseline: Annotated[Path | None, typer.Option(help="The same person's earlier result, for complexion.")] = None,
    research: Research = False,
    heat_maps: Annotated[bool, typer.Option("--heat-maps", help="Add what drove each learned grade.")] = False,
    face_photo: Annotated[bool, typer.Option("--face-photo", help="Show the face itself in the report.")] = False,
    models: Models = None,
) -> None:
    """Say whether each photo is usable, then grade, measure and mark its signs."""
    analyzer, point = Analyzer(models, profile), parse_point(white)
    earlier = Analysis.load(baseline) if baseline else None

    def work(path: Path) -> Analysis:
        photo = read_photo(path)
        result = analyzer.analyze(
            photo,
            whole_face=whole_face,
            underside=underside,
            white=point,
            gray_world=gray_world,
            baseline=earlier,
            research=research,
            heat_maps=heat_maps,
        )
        if out:
            write_outputs(out, path.stem, photo, result, lang, face_photo=face_photo)
        return result

    for_each(photos, as_json, work, lang)


def check(
    photos: Photos,
    as_json: AsJson = False,
    lang: Lang = "en",
    whole_face: WholeFace = False,
    profile: DeviceProfile = None,
    models: Models = None,
) -> None:
    """Say whether each photo is usable, and what to do if it is not."""
    analyzer = Analyzer(models, profile)
    for_each(photos, as_json, lambda path: analyzer.check(path, whole_face=whole_face), lang)


def demo(
    out: Annotated[Path | None, typer.Option(help="Write the phantom and its report here.")] = None,
    lang: Lang = "en",
) -> None:
    """Analyse a drawn tongue, through the real pipeline."""
    pixels = DEMO.draw().pixels
    result = Analyzer().analyze(pixels)
    print(PHRASES["drawn"][lang], end="\n\n")
    show_analysis("phantom", result, lang)
    if out:
        stem = free_stem(out, "phantom")
        write_outputs(out, stem, read_photo(pixels), result, lang, PHRASES["drawn"][lang])
        write_whole(out / f"{stem}.drawn.png", png_of(pixels))
        print(PHRASES["saved"].format(folder=plain(str(out)))[lang])
