"""The page's routes for the live camera, and for reading a new photo."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Query, UploadFile

from tonguescope.clinic.capture import Source
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.visit import HARMLESS_TO_FACE
from tonguescope.imaging import Photo, read_photo
from tonguescope.imaging.geometry import resample, smooth_loop
from tonguescope.quality import image, tongue_patch
from tonguescope.result import box_of, polygon_of
from tonguescope.signs.sign import Part
from tonguescope.web.base import PhotoUpload, working
from tonguescope.web.views import View, layer_views

MOST_FRAMES = 8
Camera = Annotated[str, Query(max_length=300)]


def source_of(
    source: Literal["camera", "file"] = "file", camera: Camera = "", modified: datetime | None = None
) -> Source:
    return Source(source, camera, modified)


def preview(photo: PhotoUpload, shrunk_by: Annotated[float, Query(ge=1, le=50)] = 1) -> Photo:
    """A small copy of a frame, which is judged as the whole frame would be."""
    with working:
        return replace(read_photo(photo.file.read()), shrunk_by=shrunk_by)


GivenSource = Annotated[Source, Depends(source_of)]
Preview = Annotated[Photo, Depends(preview)]


def capture_routes(clinic: Clinic) -> APIRouter:
    router = APIRouter()

    @router.post("/live/outline")
    def live_outline(frame: Preview, part: Part = "tongue", whole_face: bool = False, camera: Camera = "") -> View:
        analyzer = clinic.analyzer.with_profile(clinic.live_profile(camera))
        with working:
            quality, scene = analyzer.check_with_scene(frame, whole_face or part == "face", part == "underside")
        answer: View = {"problems": [code for code in quality.codes if part != "face" or code not in HARMLESS_TO_FACE]}
        if (tongue := scene.tongue) and part != "face":
            outline = smooth_loop(resample(tongue.outline, 80), 0.8)
            answer |= {
                "outline": polygon_of(outline),
                "box": box_of(outline),
                "sharpness": image.sharpness(tongue_patch(frame, tongue)),
            }
        return answer

    @router.post("/live/marks")
    def live_marks(frame: Preview, part: Part = "tongue", camera: Camera = "") -> View:
        analyzer = clinic.analyzer.with_profile(clinic.live_profile(camera))
        with working:
            result = analyzer.analyze(frame, underside=part == "underside")
        marks = [layer for layer in layer_views(result, "en") if layer["finding"]]
        return {"box": result.tongue and result.tongue.box, "layers": marks}

    @router.post("/visits")
    def draft(
        photo: Annotated[list[UploadFile], File(max_length=MOST_FRAMES)],
        source: GivenSource,
        part: Part = "tongue",
        whole_face: bool = False,
    ) -> View:
        with working:
            visit = clinic.draft([frame.file.read() for frame in photo], source, part, whole_face)
        return {"id": visit.id, "photo": visit.main_id}

    return router
