"""The pipeline."""

import copy
import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from tonguescope._version import __version__
from tonguescope.calibration.correction import choose_correction, from_profile
from tonguescope.calibration.profile import Profile
from tonguescope.frames import FrameOptions, Frames, analyze_burst
from tonguescope.imaging import Photo, PhotoSource, read_photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.backdrop import without_backdrop
from tonguescope.models.scene import Scene
from tonguescope.models.sessions import Networks
from tonguescope.quality import judge
from tonguescope.result import Analysis, Point, Polygon, Quality
from tonguescope.segmentation.face.regions import outline_face, view_face
from tonguescope.segmentation.subject import find_subject
from tonguescope.segmentation.tongue.surface import map_surface, outline_tongue
from tonguescope.segmentation.tongue.view import view_tongue
from tonguescope.signs import signs_of
from tonguescope.signs.amending import with_findings, with_marks
from tonguescope.signs.exam import FaceExam, TongueExam
from tonguescope.signs.grading import classify_measurements, detect_marks, examine_top
from tonguescope.signs.heat_maps import map_heat
from tonguescope.signs.outputs import run_networks
from tonguescope.signs.research import RESEARCH_SIGNS
from tonguescope.signs.sign import Exam, Sign
from tonguescope.signs.withholding import drop_withheld


def read_signs(result: Analysis, signs: Iterable[Sign[Exam]], exam: Exam) -> Analysis:
    """Add the findings, marks and measurements of these signs."""
    readings = {sign.key: sign.read(exam) for sign in signs}
    marks = [mark for reading in readings.values() for mark in reading.marks]
    numbers = {name: round(float(value), 4) for r in readings.values() for name, value in r.measurements.items()}
    result = replace(result, marks=(*result.marks, *marks), measurements=result.measurements | numbers)
    return with_findings(result, {key: reading.finding for key, reading in readings.items() if reading.finding})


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
        """The version of tonguescope and of each model file."""
        return {"tonguescope": __version__, **self.networks.versions}

    def with_profile(self, profile: Profile | None) -> "Analyzer":
        """The same loaded networks, for another device."""
        other = copy.copy(self)
        other.profile = profile
        return other

    def check(self, source: PhotoSource | Photo, *, whole_face: bool = False, underside: bool = False) -> Quality:
        """Whether a photo is usable, and why not."""
        return self.check_with_scene(read_photo(source, in_full=whole_face), whole_face, underside)[0]

    def check_with_scene(self, given: Photo, whole_face: bool, underside: bool = False) -> tuple[Quality, Scene]:
        """Check a photo, and also give what the frame network saw in it."""
        photo = without_backdrop(given)
        scene, face = find_subject(self.networks, photo, with_face=whole_face, underside=underside)
        quality = judge(photo, scene, face, from_profile(self.profile), whole_face, underside)
        if "color_cast" in quality.codes:  # reading a chart is slow, and can change nothing else
            quality = judge(photo, scene, face, choose_correction(given, scene, self.profile), whole_face, underside)
        return quality, scene

    def analyze(
        self,
        source: PhotoSource | Photo,
        *,
        whole_face: bool = False,
        underside: bool = False,
        outline: Polygon | None = None,
        white: Point | None = None,
        gray_world: bool = False,
        baseline: Analysis | str | os.PathLike[str] | None = None,
        research: bool = False,
        heat_maps: bool = False,
    ) -> Analysis:
        """Everything that a photo shows.

        whole_face: also require a whole face, with the eyes open and no smile.
        underside: the photo shows the underside of the tongue; read its veins and nothing else.
        outline: the user's own outline of the tongue, as x and y in the upright photo.
        white: the x and y of a white or grey card in the upright photo.
        gray_world: take the whole photo's average to be grey. This is wrong for a close-up.
        baseline: an earlier result for the same person, or its file, against which complexion is judged.
        research: add colour statistics and texture to the measurements.
        heat_maps: add a map of what drove each learned grade.
        """
        baseline = baseline if baseline is None or isinstance(baseline, Analysis) else Analysis.load(baseline)
        given = read_photo(source, in_full=whole_face)
        photo = without_backdrop(given)
        scene, face = find_subject(self.networks, photo, with_face=True, underside=underside, outline=outline)
        correction = choose_correction(given, scene, self.profile, white, gray_world)
        quality = judge(photo, scene, face, correction, whole_face, underside)
        result = Analysis(photo.size, quality, correction.color, None, None, {}, (), {}, {}, self.versions)

        if face:
            view = view_face(photo, face, scene.tongue, correction.apply)
            result = replace(result, face=outline_face(face, view))
            result = read_signs(result, signs_of("face"), FaceExam(view, baseline, correction.color.is_calibrated))
        if not scene.tongue:
            return drop_withheld(result)

        outputs = run_networks(self.networks, photo, scene.tongue, correction)
        if underside:
            exam = TongueExam(map_surface(outputs.view))
            result = read_signs(result, signs_of("underside"), exam)
        else:
            exam = examine_top(outputs)
            result = read_signs(with_findings(result, exam.findings), signs_of("tongue"), exam)
            findings = result.findings | classify_measurements(outputs, exam.surface, result.measurements)
            result = with_marks(result, self.networks.manifest.detectors, detect_marks(outputs, exam.surface), findings)
            result = replace(result, heat_maps=map_heat(outputs, result.findings) if heat_maps else {})
        result = replace(result, tongue=outline_tongue(exam.surface, photo.size, with_regions=not underside))
        result = read_signs(result, RESEARCH_SIGNS if research else (), exam.surface)
        return drop_withheld(result, self.networks.manifest.from_measurements)

    def embed(self, source: PhotoSource | Photo) -> Floats | None:
        """What the crop network sees in the tongue, as 192 numbers. None if there is no tongue."""
        photo = without_backdrop(read_photo(source))
        scene, _ = find_subject(self.networks, photo, with_face=False)
        correction = choose_correction(photo, scene, self.profile)
        return view_tongue(self.networks, photo, scene.tongue, correction.apply).embedding if scene.tongue else None

    def analyze_frames(self, frames: Frames, **options: Unpack[FrameOptions]) -> Analysis:
        """One reading from several frames, or a short video, of one tongue. Unusable frames are left out.

        The options are those of `analyze`, but for `outline`. Positions are in the frame that `burst.shown` names.
        """
        return analyze_burst(self.analyze, frames, options)
