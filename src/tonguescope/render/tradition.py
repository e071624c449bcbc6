"""The patterns that tradition would read in a result."""

from collections.abc import Collection
from dataclasses import dataclass

from tonguescope.language import TONGUE_REGIONS, Language, Text
from tonguescope.language.phrases import LIST
from tonguescope.language.tradition import AT_REGION, CLUES, EXPLAINED, OF_ORGANS, ORDINARY, ORGANS, PATTERNS, Pattern
from tonguescope.render.observation import Observation, observe
from tonguescope.result import Analysis
from tonguescope.signs import sign_of


@dataclass(frozen=True)
class Reason:
    finding: str  # or added sign
    region: str | None  # where it lies, if it keeps to one
    text: Text


def holds(seen: Observation, key: str) -> bool:
    clue = CLUES[key]
    # An angle in one photo may be the way the tongue was held, which is too little to read wind from.
    is_trusted = clue.finding != "deviated" or seen.is_practitioners("deviated")
    return is_trusted and seen.is_surely(clue.finding, clue.values.split())


def clues_of_rule(seen: Observation, rule: str) -> list[str]:
    """The clues by which a rule holds, or none if it does not."""
    found = []
    for term in rule.split():
        if term.startswith("-"):
            clue = CLUES[term[1:]]
            if seen.value(clue.finding) in clue.values.split():
                return []
        elif held := [key for key in term.split("|") if holds(seen, key)]:
            found += held
        else:
            return []
    return found


def reason_for(seen: Observation, key: str) -> Reason:
    clue = CLUES[key]
    if clue.region:
        return Reason(clue.finding, clue.region, OF_ORGANS.format(clue=clue.text, organs=ORGANS[clue.region]))
    if region := seen.place_of(clue.mark):
        text = AT_REGION.format(clue=clue.text, region=TONGUE_REGIONS[region], organs=ORGANS[region])
        return Reason(clue.finding, region, text)
    return Reason(clue.finding, None, clue.text)


def reasons_for(seen: Observation, pattern: Pattern) -> list[Reason]:
    """One for each finding that speaks for the pattern, by the narrowest clue that holds."""
    keys = {key for rule in pattern.rules for key in clues_of_rule(seen, rule)}
    if keys:
        keys |= {key for key in pattern.supported_by.split() if holds(seen, key)}
    findings = dict.fromkeys(clue.finding for key, clue in CLUES.items() if key in keys)
    narrowest_first = sorted(keys, key=lambda key: (len(CLUES[key].values.split()), key))
    return [reason_for(seen, next(key for key in narrowest_first if CLUES[key].finding == name)) for name in findings]


def ordinary_reading(seen: Observation) -> dict[str, list[Reason]]:
    names = [name for name in seen.result.findings if sign_of(name).part != "face"]
    if not ORDINARY.keys() <= set(names) or any(map(seen.is_remarkable, set(names) - {"straight"})):
        return {}
    is_sure = all(len(seen.candidates(name)) == 1 for name in ORDINARY)
    reasons = [Reason(name, None, text) for name, text in ORDINARY.items() if len(seen.candidates(name)) == 1]
    return {"ordinary" if is_sure else "probably_ordinary": reasons}


def traditional_reading(result: Analysis, added_signs: Collection[str] = ()) -> dict[str, list[Reason]]:
    """The patterns that tradition would see, each with its reasons. This is not a diagnosis.

    An ordinary tongue gives `ordinary` or `probably_ordinary`. It is empty when the signs are too slight or too unsure.
    """
    seen = observe(result, added_signs)
    reading: dict[str, list[Reason]] = {}
    for key, pattern in PATTERNS.items():
        earlier = [PATTERNS[other] for other in reading]
        is_covered = any(key in other.covers.split() for other in earlier)
        is_opposed = any({other.nature, pattern.nature} == {"hot", "cold"} for other in earlier)
        if not is_covered and not is_opposed and (reasons := reasons_for(seen, pattern)):
            reading[key] = reasons
    return reading or ordinary_reading(seen)


def tradition_lines(result: Analysis, language: Language, added_signs: Collection[str] = ()) -> list[tuple[str, str]]:
    """Each pattern's name, and its reasons with what it means."""
    lines = []
    for key, reasons in traditional_reading(result, added_signs).items():
        pattern, listed = PATTERNS[key], LIST.join([reason.text for reason in reasons])
        text = (EXPLAINED.format(reasons=listed, meaning=pattern.meaning) if reasons else pattern.meaning)[language]
        lines.append((pattern.name[language], text[:1].upper() + text[1:]))
    return lines
