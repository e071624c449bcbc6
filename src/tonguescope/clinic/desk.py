"""A clinic's day: from a photo to a draft, to a reviewed and kept visit."""

import threading
from dataclasses import replace

from tonguescope.analyzer import Analyzer
from tonguescope.calibration.profile import Profile
from tonguescope.clinic.change import colors_compare
from tonguescope.clinic.store import Store
from tonguescope.clinic.types import Review, Visit
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.result import Analysis, Polygon

KEPT_SIDE = 2560  # pixels; leaves a tongue a tenth of the frame at the working size
MOST_DRAFTS = 30


def plain_jpeg(upload: bytes) -> bytes:
    """Upright, sRGB, and made from pixels alone, so that no location or other metadata is kept."""
    photo = read_photo(upload)
    pixels, _ = photo.window(photo.whole, min(KEPT_SIDE, max(photo.size)))
    return jpeg_of(pixels, 95)


class Clinic:
    """Drafts live in memory, so a photo reaches the disk only when it is kept for a patient."""

    def __init__(self, store: Store, analyzer: Analyzer) -> None:
        self.store, self._analyzer = store, analyzer
        self._drafts: dict[str, tuple[Visit, bytes]] = {}
        self._editing = threading.Lock()

    @property
    def profile(self) -> Profile | None:
        return next(iter(self.store.profiles(only_active=True)), None)

    def analyzer(self) -> Analyzer:
        """With the calibration chosen on the page, or else the one that the server was started with."""
        return self._analyzer.with_profile(self.profile or self._analyzer.profile)

    def draft(self, upload: bytes, whole_face: bool = False) -> Visit:
        jpeg, analyzer = plain_jpeg(upload), self.analyzer()
        visit = Visit(analyzer.analyze(jpeg, whole_face=whole_face), whole_face=whole_face, profile=analyzer.profile)
        with self._editing:
            self._drafts[visit.id] = visit, jpeg
            if len(self._drafts) > MOST_DRAFTS:
                del self._drafts[next(iter(self._drafts))]
        return visit

    def visit(self, visit: str) -> Visit:
        draft = self._drafts.get(visit)
        return draft[0] if draft else self.store.visit(visit)

    def photo(self, visit: str) -> bytes:
        draft = self._drafts.get(visit)
        return draft[1] if draft else self.store.photo(visit)

    def review(self, visit_id: str, review: Review) -> Visit:
        with self._editing:
            visit = self.visit(visit_id)
            for name, value in review.findings.items():
                if value not in visit.values_of(name):
                    raise TonguescopeError(f"{value!r} is not a value of {name!r}.")
            if review.outline != visit.review.outline:
                remeasured = self._analyze(visit, review.outline, self._baseline(visit)) if review.outline else None
                visit = replace(visit, remeasured=remeasured)
            visit = replace(visit, review=review)
            if visit.patient:
                self.store.update_visit(visit)
            else:
                self._drafts[visit.id] = visit, self.photo(visit.id)
        return visit

    def keep(self, visit_id: str, patient: str) -> Visit:
        """Asking twice keeps it once."""
        with self._editing:
            visit = self.visit(visit_id)
            if visit.patient not in (None, patient):
                raise TonguescopeError("This photo is already kept for another patient.")
            if visit.patient is None:
                visit = replace(visit, patient=patient)
                if baseline := self._baseline(visit):
                    remeasured = self._analyze(visit, visit.review.outline, baseline) if visit.review.outline else None
                    visit = replace(visit, machine=self._analyze(visit, None, baseline), remeasured=remeasured)
                self.store.add_visit(visit, self.photo(visit.id))
                del self._drafts[visit.id]
        return visit

    def _analyze(self, visit: Visit, outline: Polygon | None, baseline: Analysis | None) -> Analysis:
        analyzer = self._analyzer.with_profile(visit.profile)
        return analyzer.analyze(self.photo(visit.id), whole_face=visit.whole_face, outline=outline, baseline=baseline)

    def _baseline(self, visit: Visit) -> Analysis | None:
        """The patient's first sound photo of the face; best, one whose colour compares with this one's."""
        if not visit.patient or not visit.machine.face:
            return None
        earlier = [
            v for v in self.store.visits(visit.patient) if v.taken < visit.taken and "complexion" in v.machine.findings
        ]
        return min(earlier, key=lambda other: not colors_compare(visit, other)).machine if earlier else None
