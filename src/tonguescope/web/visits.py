"""The page's routes for live capture and for one visit."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.responses import HTMLResponse

from tonguescope import render
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.types import Review
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.imaging.geometry import resample, smooth_loop
from tonguescope.language import Language
from tonguescope.language.app import APP, INTAKE
from tonguescope.language.phrases import COMMA
from tonguescope.quality import image, tongue_patch
from tonguescope.render.framing import frame
from tonguescope.result import box_of, polygon_of
from tonguescope.web.base import PhotoUpload, working
from tonguescope.web.views import View, layer_views, visit_view

THUMBNAIL = 240  # pixels


def visit_routes(clinic: Clinic) -> APIRouter:
    router = APIRouter()

    @router.post("/live/outline")
    def live_outline(photo: PhotoUpload, whole_face: bool = False) -> View:
        with working:
            picture = read_photo(photo.file.read())
            quality, scene = clinic.analyzer().check_with_scene(picture, whole_face)
        answer: View = {"problems": quality.codes}
        if tongue := scene.tongue:
            outline = smooth_loop(resample(tongue.outline, 80), 0.8)
            answer |= {
                "outline": polygon_of(outline),
                "box": box_of(outline),
                "sharpness": image.sharpness(tongue_patch(picture, tongue)),
            }
        return answer

    @router.post("/live/marks")
    def live_marks(photo: PhotoUpload) -> View:
        with working:
            result = clinic.analyzer().analyze(photo.file.read())
        marks = [layer for layer in layer_views(result, "en") if layer["finding"]]
        return {"box": result.tongue and result.tongue.box, "layers": marks}

    @router.post("/visits")
    def draft(photo: PhotoUpload, whole_face: bool = False) -> View:
        with working:
            return {"id": clinic.draft(photo.file.read(), whole_face).id}

    @router.get("/visits/{visit}")
    def show(visit: str, lang: Language = "en") -> View:
        return visit_view(clinic.visit(visit), lang)

    @router.put("/visits/{visit}/review")
    def review(visit: str, review: Review, lang: Language = "en") -> View:
        return visit_view(clinic.review(visit, review), lang)

    @router.put("/visits/{visit}/patient", status_code=204)
    def keep(visit: str, patient: Annotated[str, Body(embed=True, pattern="^[0-9a-f]{32}$")]) -> None:
        clinic.keep(visit, patient)

    @router.delete("/visits/{visit}", status_code=204)
    def delete(visit: str) -> None:
        clinic.store.delete_visit(visit)

    @router.get("/visits/{visit}/photo")
    def photo(visit: str) -> Response:
        return Response(clinic.photo(visit), media_type="image/jpeg")

    @router.get("/visits/{visit}/thumbnail")
    def thumbnail(visit: str) -> Response:
        with working:
            framed = frame(read_photo(clinic.photo(visit)), clinic.visit(visit).measured, THUMBNAIL, with_face=False)
        return Response(jpeg_of(framed.pixels), media_type="image/jpeg")

    @router.get("/visits/{visit}/report")
    def report(visit: str, lang: Language = "en", face_photo: bool = False) -> HTMLResponse:
        found = clinic.visit(visit)
        heading = [clinic.store.patient(found.patient).name] if found.patient else []
        subtitle = " · ".join([*heading, f"{found.taken.astimezone():%Y-%m-%d %H:%M}"])
        intake = COMMA.join([INTAKE[name] for name in found.review.intake])
        remark = APP["intake_remark"].format(intake=intake)[lang] if found.review.intake else ""
        return HTMLResponse(
            render.report(
                clinic.photo(visit), found.final, lang, subtitle=subtitle, remark=remark, face_photo=face_photo
            )
        )

    return router
