"""What tradition reads in each sign. These are the textbooks' associations; none is tested here."""

from tonguescope.language.text import Text

PATTERNS = {
    "cold": Text("Cold", "寒"),
    "heat": Text("Heat", "热"),
    "dampness": Text("Dampness", "湿"),
    "deficiency": Text("Deficiency", "虚"),
    "stasis": Text("Stasis", "瘀"),
}

LIVER = Text("liver and gallbladder", "肝胆")
ORGANS = {
    "tip": Text("heart and lungs", "心肺"),
    "center": Text("spleen and stomach", "脾胃"),
    "root": Text("kidneys", "肾"),
    "left_edge": LIVER,
    "right_edge": LIVER,
}

# A rule holds when every candidate of its finding is among its values.
# The last column is the kind of mark whose place points to a region's organs.
# fmt: off
RULES: tuple[tuple[str, str, set[str], str | None], ...] = (
    ("cold",       "body_color",        {"pale"},                                     None),
    ("cold",       "moisture",          {"watery"},                                   None),
    ("heat",       "body_color",        {"red", "crimson"},                           None),
    ("heat",       "coating_color",     {"light_yellow", "yellow", "black_yellow"},   "yellow_coating"),
    ("heat",       "moisture",          {"dry"},                                      None),
    ("heat",       "spots",             {"mild", "severe"},                           "spot"),
    ("dampness",   "greasiness",        {"moderate", "severe"},                       None),
    ("dampness",   "coating_thickness", {"thick"},                                    "thick_coating"),
    ("dampness",   "moisture",          {"watery"},                                   None),
    ("dampness",   "shape",             {"swollen"},                                  None),
    ("dampness",   "tooth_marks",       {"mild", "severe"},                           None),
    ("deficiency", "body_color",        {"pale"},                                     None),
    ("deficiency", "tooth_marks",       {"mild", "severe"},                           None),
    ("deficiency", "fissures",          {"mild", "severe"},                           "fissure"),
    ("deficiency", "coating_thickness", {"none"},                                     None),
    ("deficiency", "peeling",           {"mild", "moderate"},                         "peeled"),
    ("deficiency", "shape",             {"thin"},                                     None),
    ("stasis",     "body_color",        {"light_purple", "purple", "dark_purple"},    None),
    ("stasis",     "petechiae",         {"present"},                                  "petechia"),
    ("stasis",     "underside_veins",   {"distended"},                                None),
)
# fmt: on
