"""The pipeline."""

import copy
import os

from tonguescope._version import __version__
from tonguescope.calibration.correction import CHART_IN_VIEW, Correction, choose_correction, from_profile
from tonguescope.calibration.profile import Profile
from tonguescope.imaging import Photo, PhotoSource, read_photo
from tonguescope.imaging.arrays import Floats
from tonguescope.models.scene import Scene, locate, with_outline
from tonguescope.models.sessions import Networks
from tonguescope.quality import judge
from tonguescope.result import Analysis, Color, Point, Polygon, Quality
from tonguescope.segmentation.custom_view import view_with_own
from tonguescope.segmentation.face.regions import view_face
from tonguescope.segmentation.face.state import see_face
from tonguescope.segmentation.tongue.surface import map_surface
from tonguescope.segmentation.tongue.view import view_tongue
from tonguescope.segmentation.underside import locate_underside
from tonguescope.signs.face.signs import outline_face, read_face
from tonguescope.signs.reading import Reading, standing
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.heat_maps import heat_maps as map_heat
from tonguescope.signs.tongue.own_signs import with_own_signs
from tonguescope.signs.tongue.research import research_measurements
from tonguescope.signs.tongue.signs import TONGUE_SIGNS, outline_tongue
from tonguescope.signs.underside.veins import read_veins


class Analyzer:
    """Analyses photos with chosen models, device profile and threads. Safe to share between threads.

    It uses a GPU where ONNX Runtime has one, unless `gpu` is false.
    """

    def __init__(
        self,
        models: str | os.PathLike[str] | None = None,
        profile: Profile | str | os.PathLike[str] | None = None,
        threads: int | None = None,
        gpu: bool = True,
    ) -> None:
        self.networks = Networks(models, threads, gpu)
        self.profile = profile if profile is None or isinstance(profile, Profile) else Profile.load(profile)

    @property
    def versions(self) -> dict[str, str]:
        """Of tonguescope and of each model file."""
        return {"tonguescope": __version__, **self.networks.versions}

    def with_profile(self, profile: Profile | None) -> "Analyzer":
        """The same loaded networks, for another device."""
        other = copy.copy(self)
        other.profile = profile
        return other

    def check(self, source: PhotoSource | Photo, *, whole_face: bool = False) -> Quality:
        """Whether a photo is usable, and why not."""
        photo = read_photo(source)
        return self.glance(photo, whole_face)[0]

    def glance(self, photo: Photo, whole_face: bool) -> tuple[Quality, Scene]:
        """The check, and the rough look behind it."""
        scene = locate(self.networks, photo)
        face = see_face(self.networks, photo, scene) if whole_face or not scene.tongue else None
        # Reading a chart is too slow for live video, so one in view is trusted to cure a cast.
        correction = (
            Correction(Color("chart")) if scene.presence["chart"] > CHART_IN_VIEW else from_profile(self.profile)
        )
        return judge(photo, scene, face, correction, whole_face), scene

    def analyze(
        self,
        source: PhotoSource | Photo,
        *,
        whole_face: bool = False,
        underside: bool = False,
        outline: Polygon | None = None,
        white: Point | None = None,
        gray_world: bool = False,
        baseline: Analysis | None = None,
        research: bool = False,
        heat_maps: bool = False,
    ) -> Analysis:
        """Everything that a photo shows.

        whole_face: also require a whole face, with the eyes open and no smile.
        underside: the photo shows the underside of the tongue; read its veins and nothing else.
        outline: the user's own outline of the tongue, as x and y in the upright photo.
        white: the x and y of a white or grey card in the upright photo.
        gray_world: take the whole photo's average to be grey. This is wrong for a close-up.
        baseline: an earlier result for the same person, against which complexion is judged.
        research: add colour statistics and texture to the measurements.
        heat_maps: add a map of what drove each learned grade.
        """
        photo = read_photo(source)
        scene = locate_underside(self.networks, photo) if underside else locate(self.networks, photo)
        if outline is not None:
            scene = with_outline(scene, outline, photo.size)
        face = see_face(self.networks, photo, scene)
        correction = choose_correction(photo, scene, self.profile, white, gray_world)
        quality = judge(photo, scene, face, correction, whole_face)

        readings: list[Reading] = []
        tongue, outlined_face, heat = None, None, {}
        if scene.tongue:
            own = None if underside else view_with_own(self.networks, photo, scene.tongue, correction.apply)
            sighting = own.outlined(scene.tongue) if own and self.networks.own.outline else scene.tongue
            surface = map_surface(view_tongue(self.networks, photo, sighting, correction.apply))
            tongue = outline_tongue(surface, photo.size, with_regions=not underside)
            grader = Grader(surface, self.networks.card, correction)
            readings += [read_veins(surface)] if underside else [read(grader) for read in TONGUE_SIGNS]
            if research:
                readings.append(Reading(measurements=research_measurements(surface)))
            if heat_maps:
                heat = map_heat(grader)
        if face:
            view = view_face(photo, face, scene.tongue, correction.apply)
            outlined_face = outline_face(face, view)
            readings += read_face(view, baseline, correction.color.is_calibrated)

        findings, marks, measurements = standing(readings, quality)
        heat = {name: cells for name, cells in heat.items() if name in findings.keys() - self.networks.own.grades}
        result = Analysis(
            photo.size,
            quality,
            correction.color,
            tongue,
            outlined_face,
            findings,
            marks,
            measurements,
            heat,
            self.versions,
        )
        if scene.tongue and self.networks.own.networks and not underside:
            return with_own_signs(result, self.networks, own, surface)
        return result

    def embed(self, source: PhotoSource | Photo) -> Floats | None:
        """What the crop network sees in the tongue, as 192 numbers. None if there is no tongue."""
        photo = read_photo(source)
        scene = locate(self.networks, photo)
        correction = choose_correction(photo, scene, self.profile)
        return view_tongue(self.networks, photo, scene.tongue, correction.apply).embedding if scene.tongue else None
