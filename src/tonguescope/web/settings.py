"""The page's routes for the report's settings and the cameras' calibrations."""

import base64
import io

import numpy as np
from fastapi import APIRouter
from PIL import Image

from tonguescope import TonguescopeError
from tonguescope.calibrate import profile_from_chart
from tonguescope.clinic.capture import camera_of, time_of
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.settings import Calibration, ReportSettings
from tonguescope.clinic.store import NO_RECORD, NotFound
from tonguescope.imaging import png_of, read_photo
from tonguescope.language import Text
from tonguescope.web.base import PhotoUpload, working
from tonguescope.web.capture import GivenSource
from tonguescope.web.views import Edit, View

LOGO_SIDE, LARGEST_LOGO = 400, 5000  # pixels
LOGO_TOO_LARGE = Text("A logo may be up to {most} pixels a side.", "标志图片的边长最多 {most} 像素。")
LONGEST_NAME = 60
NAME_TAKEN = Text("There is a calibration with that name already. Choose another.", "已有同名的校准，请换一个名称。")
BAD_NAME = Text("A calibration needs a name of up to {most} characters.", "校准需要一个名称，最多 {most} 个字。")


def logo_of(upload: bytes) -> str:
    """A small PNG on white paper, in base 64."""
    photo = read_photo(upload)
    if max(photo.size) > LARGEST_LOGO:
        raise TonguescopeError(LOGO_TOO_LARGE.format(most=LARGEST_LOGO), "too_large")
    pixels, _ = photo.window(photo.whole, min(LOGO_SIDE, max(photo.size)))
    # Reading a photo turns what is transparent black.
    if upload.startswith((b"\x89PNG", b"RIFF")) and (image := Image.open(io.BytesIO(upload))).has_transparency_data:
        opacity = np.asarray(image.convert("RGBA").getchannel("A").resize(pixels.shape[1::-1], Image.Resampling.BOX))
        pixels = (pixels + (255 - opacity[..., None].astype(int))).clip(0, 255).astype(np.uint8)
    return base64.b64encode(png_of(pixels)).decode()


def settings_view(settings: ReportSettings) -> View:
    return {"revision": settings.revision, "fields": {k: v for k, v in settings.to_dict().items() if k != "stamps"}}


def calibration_view(calibration: Calibration) -> View:
    return {
        "id": calibration.id,
        "revision": calibration.revision,
        "fields": {"profile.name": calibration.profile.name, "camera": calibration.camera},
        "error": calibration.profile.error,
        "made": calibration.made,
    }


def setting_routes(clinic: Clinic) -> APIRouter:
    router, store = APIRouter(), clinic.store

    @router.get("/settings")
    def settings() -> View:
        return settings_view(store.report_settings())

    @router.patch("/settings")
    def edit_settings(edit: Edit) -> View:
        # A logo is only ever set from a picture that we have read.
        changes = {path: None if path == "logo" else value for path, value in edit.changes.items()}
        with store.transaction():
            store.save_report_settings(store.report_settings().edited(changes, edit.revision, edit.editor))
            return settings()

    @router.put("/settings/logo", status_code=204)
    def set_logo(photo: PhotoUpload) -> None:
        with working:
            logo = logo_of(photo.file.read())
        with store.transaction():
            store.save_report_settings(store.report_settings().edited({"logo": logo}))

    def save(calibration: Calibration) -> View:
        name = calibration.profile.name
        if not name.strip() or len(name) > LONGEST_NAME:
            raise TonguescopeError(BAD_NAME.format(most=LONGEST_NAME), "invalid_value")
        if any(one.profile.name == name and key != calibration.id for key, one in store.calibrations().items()):
            raise TonguescopeError(NAME_TAKEN, "name_taken")
        store.save_calibration(calibration)
        return calibration_view(calibration)

    @router.get("/calibrations")
    def calibrations() -> list[View]:
        return list(map(calibration_view, store.calibrations().values()))

    @router.post("/calibrations")
    def calibrate(photo: PhotoUpload, source: GivenSource, name: str) -> View:
        with working:
            upload = photo.file.read()
            profile, chart = profile_from_chart(upload, name, clinic.analyzer), read_photo(upload)
        with store.transaction():
            calibration = Calibration(profile, camera_of(chart, source), time_of(chart, source))
            if same := store.calibrations().get(calibration.id):
                calibration = same.edited({"profile.name": name, "camera": calibration.camera})
            return save(calibration)

    @router.patch("/calibrations/{key}")
    def edit_calibration(key: str, edit: Edit) -> View:
        with store.transaction():
            if not (calibration := store.calibrations().get(key)):
                raise NotFound(NO_RECORD)
            return save(calibration.edited(edit.changes, edit.revision, edit.editor))

    @router.delete("/calibrations/{key}", status_code=204)
    def delete_calibration(key: str) -> None:
        store.delete_calibration(key)

    return router
