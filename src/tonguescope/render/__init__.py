"""A result as words, a picture or a page."""

from tonguescope.render.description import describe
from tonguescope.render.details import LastVisit, ReportDetails
from tonguescope.render.picture import annotate, draw_heat_map, sketch
from tonguescope.render.report import report
from tonguescope.render.tradition import traditional_reading

__all__ = [
    "LastVisit",
    "ReportDetails",
    "annotate",
    "describe",
    "draw_heat_map",
    "report",
    "sketch",
    "traditional_reading",
]
