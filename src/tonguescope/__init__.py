"""Tongue and face inspection for traditional Chinese medicine, from an ordinary photo, offline."""

from tonguescope._version import __version__
from tonguescope.analyzer import Analyzer
from tonguescope.calibration.profile import Profile
from tonguescope.errors import FormatError, PhotoError, TonguescopeError
from tonguescope.imaging import read_photo
from tonguescope.result import Analysis, Burst, Color, Face, Finding, Mark, Problem, Quality, Tongue

# The networks load on first use.
_shipped = Analyzer()
analyze = _shipped.analyze
analyze_frames = _shipped.analyze_frames
check = _shipped.check

__all__ = [
    "Analysis",
    "Analyzer",
    "Burst",
    "Color",
    "Face",
    "Finding",
    "FormatError",
    "Mark",
    "PhotoError",
    "Problem",
    "Profile",
    "Quality",
    "Tongue",
    "TonguescopeError",
    "__version__",
    "analyze",
    "analyze_frames",
    "check",
    "read_photo",
]
