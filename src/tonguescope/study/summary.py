"""All that a study's page and workbook say beyond the rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tonguescope.study.inputs import Sources
from tonguescope.study.observations import Observations
from tonguescope.study.tally import Tally

if TYPE_CHECKING:
    from tonguescope.study.comparison import Comparison
    from tonguescope.study.devices import Devices
    from tonguescope.study.repeatability import Repeatability


@dataclass(frozen=True)
class Summary:
    tally: Tally
    observations: Observations
    sources: Sources
    versions: dict[str, str]
    devices: "Devices | None" = None
    comparison: "Comparison | None" = None
    repeatability: "Repeatability | None" = None


def summarize(tally: Tally, observations: Observations, sources: Sources, versions: dict[str, str]) -> Summary:
    is_compared = observations.survey.compared is not None
    has_retakes = observations.patient_count < len(observations)
    kinds = (observations.device, observations.folder, observations.camera)
    if not len(observations) or not (is_compared or has_retakes or any(len(kind.known) > 1 for kind in kinds)):
        return Summary(tally, observations, sources, versions)

    # These import SciPy, which takes a second that a plain folder of photos need not pay.
    from tonguescope.study.comparison import compare_groups
    from tonguescope.study.devices import compare_devices
    from tonguescope.study.repeatability import assess_repeatability

    return Summary(
        tally,
        observations,
        sources,
        versions,
        compare_devices(observations),
        compare_groups(observations) if is_compared and observations.group.known else None,
        assess_repeatability(observations),
    )
