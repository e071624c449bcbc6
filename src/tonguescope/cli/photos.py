"""The commands that look at photos."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from tonguescope import Analysis, Analyzer, Quality, TonguescopeError
from tonguescope.cli.options import SYSTEM_LANGUAGE, DeviceProfile, FacePhoto, Lang, Models, Research, WholeFace
from tonguescope.cli.outputs import free_stem, write_outputs
from tonguescope.cli.terminal import ERROR, UNUSABLE, USABLE, complain, plain, print_json, show_analysis, show_quality
from tonguescope.frames import FrameOptions, list_frames
from tonguescope.imaging import png_of, read_photo
from tonguescope.language import Language, Text
from tonguescope.language.phrases import PHRASES
from tonguescope.phantom import Phantom
from tonguescope.result import Point
from tonguescope.stored import write_whole

Photos = Annotated[list[Path], typer.Argument(help="JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each photo.")]
Underside = Annotated[bool, typer.Option("--underside", help="The photos show the underside (experimental).")]

POOLED = Text("Read from {used} of {count} frames.", "共 {count} 帧，采用其中 {used} 帧。")
NOT_A_POINT = Text(
    "--white takes a point as X,Y in pixels, not {text}.", "--white 应为以像素计的点 X,Y，不能是 {text}。"
)
DEMO = Phantom(width=520, coating=0.5, yellow_coating=0.25, fissures=(0.3, 0.16), tooth_marks=6, wetness=0.25, seed=4)


def for_each(
    groups: list[list[Path]],
    as_json: bool,
    work: Callable[[list[Path]], tuple[Path, Analysis | Quality]],
    language: Language,
) -> None:
    """Print the result of each photo or burst. A bad one does not stop the rest; the exit code is the worst one's."""
    worst = USABLE
    for paths in groups:
        try:
            path, result = work(paths)
        except TonguescopeError as error:
            complain(error)
            worst = ERROR
            continue
        if as_json:
            print_json({"photo": str(path), **result.to_dict()})
        elif isinstance(result, Analysis):
            if result.burst:
                print(POOLED.format(used=len(result.burst.used), count=result.burst.count)[language])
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
        raise TonguescopeError(NOT_A_POINT.format(text=text)) from error
    return x, y


def analyze(
    photos: Photos,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(help="Write the result, mask, marked picture and report here.")] = None,
    lang: Lang = SYSTEM_LANGUAGE,
    whole_face: WholeFace = False,
    underside: Underside = False,
    together: Annotated[
        bool, typer.Option("--together", help="The photos are frames of one tongue: give one reading.")
    ] = False,
    profile: DeviceProfile = None,
    white: Annotated[str | None, typer.Option(metavar="X,Y", help="Where a white or grey card is.")] = None,
    gray_world: Annotated[
        bool, typer.Option("--gray-world", help="Take the average colour as grey. Not for close-ups.")
    ] = False,
    baseline: Annotated[Path | None, typer.Option(help="The same person's earlier result, for complexion.")] = None,
    research: Research = False,
    heat_maps: Annotated[bool, typer.Option("--heat-maps", help="Add what drove each learned grade.")] = False,
    face_photo: FacePhoto = False,
    models: Models = None,
) -> None:
    """Say whether each photo is usable, then grade, measure and mark its signs. A short video gives one reading."""
    analyzer = Analyzer(models, profile)
    options = FrameOptions(
        whole_face=whole_face,
        underside=underside,
        white=parse_point(white),
        gray_world=gray_world,
        baseline=Analysis.load(baseline) if baseline else None,
        research=research,
        heat_maps=heat_maps,
    )

    def work(paths: list[Path]) -> tuple[Path, Analysis]:
        files, frames = zip(*((path, frame) for path in paths for frame in list_frames(path)), strict=True)
        if together or len(frames) > 1:
            result = analyzer.analyze_frames(frames, **options)
        else:
            frames = (read_photo(frames[0], in_full=whole_face),)
            result = analyzer.analyze(frames[0], **options)
        shown = result.burst.shown if result.burst else 0
        if out:
            write_outputs(out, files[shown].stem, read_photo(frames[shown]), result, lang, face_photo=face_photo)
        return files[shown], result

    for_each([photos] if together else [[path] for path in photos], as_json, work, lang)


def check(
    photos: Photos,
    as_json: AsJson = False,
    lang: Lang = SYSTEM_LANGUAGE,
    whole_face: WholeFace = False,
    underside: Underside = False,
    profile: DeviceProfile = None,
    models: Models = None,
) -> None:
    """Say whether each photo is usable, and what to do if it is not."""
    analyzer = Analyzer(models, profile)

    def work(paths: list[Path]) -> tuple[Path, Quality]:
        return paths[0], analyzer.check(paths[0], whole_face=whole_face, underside=underside)

    for_each([[path] for path in photos], as_json, work, lang)


def demo(
    out: Annotated[Path | None, typer.Option(help="Write the phantom and its report here.")] = None,
    lang: Lang = SYSTEM_LANGUAGE,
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
