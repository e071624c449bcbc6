"""The customary one-line description: the body, then the coating."""

from collections.abc import Collection, Sequence

from tonguescope.language import Language, Text, customary
from tonguescope.language.phrases import AND, COMMA, OR, SPACE
from tonguescope.render.observation import Observation, observe
from tonguescope.result import Analysis
from tonguescope.signs import FINDINGS, sign_of

# A dusky body leans to red or to pale when that side is this probable, and this many times the other.
LEAST_LEAN, LEAN_RATIO = 0.05, 3


def value_text(name: str, value: str) -> Text:
    return sign_of(name, [value]).values[value]


def shade_of_dusky(probabilities: dict[str, float]) -> Text:
    red, pale = (
        sum(probabilities.get(value, 0) for value in side) for side in (customary.REDS, ("pale", "light_purple"))
    )
    if max(red, pale) < max(LEAST_LEAN, LEAN_RATIO * min(red, pale)):
        return value_text("body_color", "dusky")
    return customary.DARK_RED if red > pale else customary.PALE_DUSKY


def body_color(seen: Observation) -> Text | None:
    """The colour, or the choice of two. None if it is withheld, or more open than that."""
    finding = seen.finding("body_color")
    if not finding:
        return None
    candidates = finding.candidates
    if candidates == ("dusky",):
        return shade_of_dusky(finding.probabilities or {})
    if len(candidates) == 1:
        return value_text("body_color", finding.value)
    if blend := next((text for values, text in customary.BLENDS if values.issuperset(candidates)), None):
        return blend
    tinges = customary.TINGES if "light_red" in candidates else {}
    words = list(dict.fromkeys(tinges.get(value) or value_text("body_color", value) for value in candidates))
    if len(words) > 2:
        return None
    return words[0] if finding.value in tinges else OR.join(words)


def remarks(seen: Observation, table: dict[str, dict[str, Text]]) -> list[Text]:
    """What is sure. Between two grades of one sign, the slighter is said."""
    said = []
    for name, texts in table.items():
        is_graded = len(seen.candidates(name)) == 1 or "mild" in texts
        if is_graded and seen.is_surely(name, texts):
            said.append(next(text for value, text in texts.items() if value in seen.candidates(name)))
    return said


def doubts(seen: Observation, table: dict[str, Text], unsaid: Collection[str] = ()) -> list[Text]:
    """One clause for the signs that are likelier there than not, but that could be absent."""
    signs = []
    for claim, text in table.items():
        name, _, value = claim.partition(" ")
        is_unsure = seen.is_remarkable(name) and not seen.is_surely_remarkable(name)
        if is_unsure and name not in unsaid and value in ("", seen.value(name)):
            signs.append(text)
    return [customary.POSSIBLY.format(signs=AND.join(signs))] if signs else []


def body_clauses(seen: Observation) -> list[Text]:
    clauses, color = [], body_color(seen)
    if seen.finding("body_color"):
        clauses.append(customary.BODY.format(color=color) if color else customary.UNSURE_BODY)
    is_red = color is not None and (seen.value("body_color") in customary.REDS or color == customary.DARK_RED)
    if parts := customary.RED_PARTS.get((seen.is_surely("red_tip"), seen.is_surely("red_edges"))):
        clauses.append(parts[is_red])
    unsaid = ["red_tip"] if is_red else []
    return clauses + remarks(seen, customary.BODY_REMARKS) + doubts(seen, customary.BODY_DOUBTS, unsaid)


def coating_colors(seen: Observation) -> list[Text]:
    """The colour, or the choice of two. Two shades of one colour count as that colour."""
    candidates = seen.candidates("coating_color")
    plain = {"light_yellow": "yellow", "gray_white": "white"}
    values = dict.fromkeys(plain[value] if plain.get(value) in candidates else value for value in candidates)
    words = [customary.FAINT_YELLOW if v == "light_yellow" else value_text("coating_color", v) for v in values]
    return words if len(words) <= 2 else []


def thickness(seen: Observation) -> Text | None:
    candidates = seen.candidates("coating_thickness")
    if len(candidates) == 1:
        return customary.THICKNESSES[candidates[0]]
    return customary.UNSURE_THICKNESSES.get(candidates[0]) if candidates[1:] == ("thin",) else None


def textures(seen: Observation) -> list[Text]:
    found = [customary.CURDY] * seen.is_surely("curdy_coating")
    if seen.is_surely_remarkable("greasiness"):
        found.append(customary.SLIGHTLY_GREASY if seen.value("greasiness") == "mild" else customary.GREASY)
    return found


def coating_words(amount: Text | None, color: Text | None, texture: Sequence[Text], between: Text = SPACE) -> Text:
    """Chinese says 薄白 but 白厚腻, and parts a colour of two characters from what follows: 灰黑而厚."""
    english = between.join([word for word in (amount, color, *texture) if word]).en
    is_thin = amount == customary.THICKNESSES["thin"]
    if color and is_thin and (len(color.zh) == 1 or color == customary.FAINT_YELLOW):
        return Text(english, "薄" + SPACE.join([color, *texture]).zh)
    rest = SPACE.join([amount, *texture] if amount else texture).zh
    if color and len(color.zh) > 1 and rest:
        return Text(english, f"{color.zh}而{rest}")
    return Text(english, (color.zh if color else "") + rest.replace("厚略", "厚而略"))


def scant_coating(seen: Observation) -> list[Text]:
    """Too little is there for a machine to judge its colour or texture, so only the practitioner's are said."""
    colors = coating_colors(seen) if seen.is_practitioners("coating_color") else []
    texture = textures(seen) if seen.is_practitioners("greasiness") or seen.is_surely("curdy_coating") else []
    amount = thickness(seen) or customary.UNSURE_THICKNESSES["none"]
    if amount == customary.THICKNESSES["none"] and not (colors or texture or seen.is_surely_remarkable("peeling")):
        return [customary.SCANT]
    words = Text(" ", "而").join([amount, SPACE.join(texture)]) if texture else amount
    return [customary.COATING.format(words=words), *(customary.COLORED.format(color=color) for color in colors)]


def ample_coating(seen: Observation) -> list[Text]:
    amount, colors, texture = thickness(seen), coating_colors(seen), textures(seen)
    color = colors[0] if len(colors) == 1 else None
    choice = [customary.COLORED.format(color=OR.join(colors))] if len(colors) == 2 else []
    color_place = (seen.place_of("yellow_coating") or seen.place_of("black_coating")) if color else None
    thick_place = seen.place_of("thick_coating") if amount and seen.value("coating_thickness") == "thick" else None
    place = next((place for place in (thick_place, color_place) if place in customary.COATING_PLACES), None)
    if not place:
        words = coating_words(amount, color, texture)
        if choice and not amount:
            return [customary.COATING.format(words=OR.join(colors)), *texture]
        return [customary.COATING.format(words=words), *choice] if words.en else []
    is_thick_there, is_colored_there = thick_place == place, color_place == place
    overall = coating_words(None if is_thick_there else amount, None if is_colored_there else color, ())
    local = amount if is_thick_there else None, color if is_colored_there else None, texture
    where = customary.COATING_PLACES[place]
    if not overall.en:
        return [customary.LOCAL_COATING.format(words=coating_words(*local), place=where), *choice]
    locally = customary.LOCALLY.format(words=coating_words(*local, between=AND), place=where)
    return [customary.COATING.format(words=overall), locally, *choice]


def coating_clauses(seen: Observation) -> list[Text]:
    is_scant = seen.value("coating_thickness") == "none"
    if seen.is_surely("mirror"):
        clauses = [customary.MIRROR]
    else:
        clauses = scant_coating(seen) if is_scant else ample_coating(seen)
    if seen.is_surely_remarkable("peeling"):
        patches = sum(mark.kind == "peeled" for mark in seen.result.marks)
        peeled = customary.PEELED_IN_PATCHES if patches > 1 else customary.PEELED
        clauses.append(peeled if clauses else customary.COATING.format(words=peeled))
    unsaid = ["greasiness", "peeling"] if is_scant else []
    return clauses + remarks(seen, customary.LAST_REMARKS) + doubts(seen, customary.LAST_DOUBTS, unsaid)


def other_clauses(seen: Observation) -> list[Text]:
    """The signs of the tongue that have no customary words."""
    return [
        customary.OTHER_REMARK.format(name=sign.name, value=OR.join([sign.values[v] for v in seen.candidates(name)]))
        for name, sign in FINDINGS.items()
        if name not in customary.ORDER and sign.part != "face" and seen.is_surely_remarkable(name)
    ]


def describe(result: Analysis, language: Language = "en", added_signs: Collection[str] = ()) -> str:
    """The customary one line, such as 舌淡红，边有齿痕，苔薄白. What is in doubt is softened or left out.

    added_signs: keys of `language.added_signs.ADDED_SIGNS` that a practitioner has seen.
    """
    seen = observe(result, added_signs)
    line = COMMA.join([*body_clauses(seen), *coating_clauses(seen), *other_clauses(seen)])[language]
    return line[:1].upper() + line[1:]
