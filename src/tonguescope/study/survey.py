"""A first pass over the inputs, so that a mistake is refused before anything is analysed or replaced."""

from dataclasses import dataclass, field

from tonguescope.datasets.files import is_file
from tonguescope.datasets.tables import column_names, is_blank
from tonguescope.language import Text
from tonguescope.study.factors import Factor, number_in
from tonguescope.study.inputs import Job, Sources
from tonguescope.study.refusals import refusal

FOLDER = "folder"  # groups by each photo's folder, unless a list has such a column
MOST_GROUPS = 12


@dataclass
class Survey:
    total: int = 0
    listed: dict[str, bool] = field(default_factory=dict)  # the list's own columns, and whether each holds numbers
    missing: list[str] = field(default_factory=list)  # the names of listed photos that are not there
    compared: str | None = None  # the column that gives the groups

    def group_of(self, job: Job) -> str:
        if self.compared is None:
            return ""
        by_folder = self.compared == FOLDER and FOLDER not in self.listed
        return job.folder if by_folder else job.columns.get(self.compared, "")


def take_survey(sources: Sources, compare: str | None = None) -> Survey:
    """Count the photos and learn the list's columns. Raises if there is nothing to analyse or to compare."""
    survey = Survey(compared=None if compare is None else column_names([compare])[0])
    groups = Factor()
    for job in sources:
        survey.total += 1
        for name, cell in job.columns.items():
            if survey.listed.setdefault(name, name != "patient"):
                survey.listed[name] = number_in(cell) is not None or is_blank(cell)
        if not is_file(job.photo):
            survey.missing.append(job.name)
        if compare is not None:
            groups.add(survey.group_of(job))
    if not survey.total:
        raise refusal("no_photos")
    if len(survey.missing) == survey.total:
        raise refusal("photos_not_found", count=survey.total, total=survey.total, photo=survey.missing[0])
    if sources.patients:
        sources.patients.check()
    if compare is not None:
        choices = dict.fromkeys([*survey.listed, FOLDER])
        if survey.compared not in choices:
            raise refusal("no_such_column", name=compare, names=", ".join(choices))
        if not 2 <= len(groups.known) <= MOST_GROUPS:
            names = Text(", ", "、").join([Text(*[groups.levels[code]] * 2) for code in groups.known[:4]])
            raise refusal("group_count", name=compare, count=len(groups.known), most=MOST_GROUPS, names=names)
    return survey
