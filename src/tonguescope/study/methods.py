"""The methods paragraph, and the notes on what a study left out."""

from collections import Counter
from importlib.metadata import version
from typing import TYPE_CHECKING

from tonguescope.language import Text
from tonguescope.language.study import COLOR_CORRECTIONS, METHODS, STUDY, TEST_NAMES
from tonguescope.language.study_messages import MESSAGES
from tonguescope.study.inputs import Sources
from tonguescope.study.summary import Summary

if TYPE_CHECKING:
    from tonguescope.study.comparison import Comparison

COMMA, SEMICOLON, SPACE = Text(", ", "、"), Text("; ", "；"), Text(" ", "")
COUNTED = Text("{name} ({count})", "{name}（{count}）")
MOST_ENDINGS = 5


def counted(counts: Counter[str], names: dict[str, Text], most: int | None = None) -> Text:
    return COMMA.join([COUNTED.format(name=names.get(key, key), count=n) for key, n in counts.most_common(most)])


def omissions(sources: Sources) -> list[Text]:
    """A line for each kind of input that gave no row, or did not join."""
    endings, folders = sources.skipped.endings, sources.skipped.unreadable_folders
    notes = []
    if endings:
        commonest = counted(endings, {"": MESSAGES["no_ending"]}, MOST_ENDINGS)
        notes.append(MESSAGES["skipped_files"].format(count=endings.total(), endings=commonest))
    if folders:
        notes.append(MESSAGES["skipped_folders"].format(count=len(folders), name=folders[0]))
    if sheet := sources.patients:
        unjoined = {
            "photos_without_a_row": sheet.photos_without_a_row,
            "patients_without_a_photo": sheet.patients_without_a_photo,
        }
        notes += [
            MESSAGES[key].format(path=sheet.path.name, count=len(names), name=names[0])
            for key, names in unjoined.items()
            if names
        ]
    return notes


def comparison_notes(comparison: "Comparison") -> list[Text]:
    """Who was compared, and who was not."""
    counts = {
        "photos_without_group": comparison.photos_without_group,
        "photos_without_patient": comparison.photos_without_patient,
        "not_in_all_groups" if comparison.paired else "in_several_groups": comparison.patients_left_out,
    }
    return [STUDY["paired"]] * comparison.paired + [STUDY[key].format(count=n) for key, n in counts.items() if n]


def camera_note(comparison: "Comparison") -> Text:
    return STUDY[comparison.confounding].format(strength=comparison.camera_association)


def group_sizes(comparison: "Comparison") -> list[Text]:
    sizes = zip(comparison.groups, comparison.patients, strict=True)
    return [STUDY["group_size"].format(name=name, count=count) for name, count in sizes]


def methods_paragraph(summary: Summary) -> Text:
    tally, observations, comparison = summary.tally, summary.observations, summary.comparison
    models = [Text(*[f"{name} {code}"] * 2) for name, code in summary.versions.items() if name != "tonguescope"]
    sentences = [
        METHODS["software"].format(version=summary.versions["tonguescope"], models=COMMA.join(models)),
        METHODS["photos"].format(
            total=tally.statuses.total(),
            errors=tally.statuses["error"],
            duplicates=tally.duplicates,
            used=len(observations),
        ),
    ]
    counts = {
        "patients": observations.patient_count if observations.patient.known else 0,
        "problems": tally.with_problems,
        "corrected": tally.corrected,
    }
    sentences += [METHODS[key].format(count=count) for key, count in counts.items() if count]
    if tally.color_methods:
        sentences.append(METHODS["color"].format(methods=counted(tally.color_methods, COLOR_CORRECTIONS)))
    if comparison:
        sentences += comparison_methods(comparison)
    if summary.repeatability:
        sentences.append(METHODS["repeatability"].format(count=summary.repeatability.patients))
    if comparison or summary.repeatability:
        sentences.append(METHODS["library"].format(version=version("scipy")))
    return SPACE.join(sentences)


def comparison_methods(comparison: "Comparison") -> list[Text]:
    sentences = [
        METHODS["groups"].format(name=comparison.column, groups=COMMA.join(group_sizes(comparison))),
        *comparison_notes(comparison),
    ]
    if used := {variable.significance.method for variable in comparison.tested if variable.significance}:
        interval = METHODS["bonett_price" if comparison.paired else "newcombe"]
        sentences += [
            METHODS["tests"].format(names=SEMICOLON.join([text for key, text in TEST_NAMES.items() if key in used])),
            METHODS["effects"].format(reference=comparison.groups[0], interval=interval),
            METHODS["correction"].format(count=len(comparison.tested)),
        ]
    return [*sentences, camera_note(comparison)]
