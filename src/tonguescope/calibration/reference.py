"""The 24-patch colour charts, and the colours that tongues and skin usually have."""

from dataclasses import dataclass

import numpy as np

from tonguescope.imaging.arrays import Floats, Points
from tonguescope.imaging.color_spaces import LINEAR_TO_RELATIVE_XYZ, lab_to_linear, linear_to_lab

CHART_ROWS, CHART_COLUMNS = 4, 6
CELLS = np.array([(column, row) for row in range(CHART_ROWS) for column in range(CHART_COLUMNS)], float)
# fmt: off
# The maker's published sRGB values, row by row from dark skin to black. They serve for drawing a chart.
CHART_SRGB = np.array([
    (115, 82, 68), (194, 150, 130), (98, 122, 157), (87, 108, 67), (133, 128, 177), (103, 189, 170),
    (214, 126, 44), (80, 91, 166), (193, 90, 99), (94, 60, 108), (157, 188, 64), (224, 163, 46),
    (56, 61, 150), (70, 148, 73), (175, 54, 60), (231, 199, 31), (187, 86, 149), (8, 133, 161),
    (243, 243, 242), (200, 200, 200), (160, 160, 160), (122, 122, 121), (85, 85, 85), (52, 52, 52),
])
# fmt: on

# fmt: off
# The chart under D65, computed from BabelColor's average of thirty charts' spectra.
CHART_LAB = np.array([
    (37.97, 12.11, 13.70), (65.41, 14.81, 17.52), (50.50, -1.40, -21.66), (43.25, -14.77, 22.26),
    (55.53, 11.20, -24.43), (71.32, -32.44, 1.74), (61.37, 32.15, 55.90), (40.92, 15.94, -43.52),
    (50.34, 45.44, 14.58), (30.30, 23.02, -21.10), (72.37, -27.15, 58.31), (70.92, 15.73, 66.91),
    (29.71, 21.96, -48.88), (55.53, -40.21, 33.53), (40.74, 50.71, 26.07), (81.52, -1.06, 80.20),
    (50.99, 49.56, -16.16), (51.79, -24.22, -25.52), (96.51, -0.90, 2.60), (81.22, -0.68, 0.38),
    (66.49, -0.49, 0.07), (50.84, -0.56, -0.09), (35.88, -0.47, -0.40), (20.83, 0.18, -0.33),
])
# fmt: on

# fmt: off
# Datacolor's published Lab values under D50 for the SpyderCheckr 24, in the order of the ColorChecker's like patches.
SPYDER_LAB_D50 = np.array([
    (36.13, 14.15, 15.78), (65.10, 18.14, 18.68), (48.82, -5.11, -23.08), (42.03, -15.78, 22.93),
    (54.38, 8.84, -25.71), (70.19, -31.85, 1.98), (60.94, 38.21, 61.31), (37.80, 7.30, -43.04),
    (49.81, 48.50, 15.76), (28.88, 19.36, -24.48), (72.45, -23.57, 60.47), (71.65, 23.74, 72.28),
    (24.75, 13.78, -49.48), (54.14, -40.80, 34.75), (41.05, 60.75, 31.17), (83.61, 3.36, 87.02),
    (50.49, 53.45, -13.55), (47.12, -32.50, -28.75), (96.04, 2.16, 2.60), (80.44, 1.17, 2.05),
    (65.52, 0.69, 1.86), (49.62, 0.58, 1.56), (33.55, 0.35, 1.40), (16.91, 1.43, -0.81),
])
# fmt: on
# Linear sRGB to XYZ under D50 by Bradford's adaptation, as in ICC profiles, with each row divided by the white.
LINEAR_TO_RELATIVE_D50 = np.array(
    [[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]]
) / np.array([[0.9643], [1.0], [0.8251]])


@dataclass(frozen=True, eq=False)
class ChartKind:
    lab: Floats  # of each patch, under D65
    cells: Points  # its column and row


def under_d65(lab: Floats) -> Floats:
    return linear_to_lab(lab_to_linear(lab) @ LINEAR_TO_RELATIVE_XYZ.T @ np.linalg.inv(LINEAR_TO_RELATIVE_D50).T)


COLOR_CHECKER = ChartKind(CHART_LAB, CELLS)
# Its first and third rows run the other way.
SPYDER_CHECKR = ChartKind(
    under_d65(SPYDER_LAB_D50), np.where(CELLS[:, 1:] % 2, CELLS, CELLS * (-1, 1) + (CHART_COLUMNS - 1, 0))
)
CHART_KINDS = (COLOR_CHECKER, SPYDER_CHECKR)

# The mean of four tongues' measured spectra under D65 (Farrell, Mou and Wandell).
TYPICAL_TONGUE_LAB = np.array([53.4, 18.3, 8.5])
# The mix of the patches' spectra that comes nearest to that mean spectrum, by ridge regression. Any camera,
# under any lamp, sees a tongue as about this mix of what it sees in the patches.
# fmt: off
TONGUE_BLEND = np.array([
    0.009, 0.153, -0.014, -0.000, 0.009, 0.071, 0.012, -0.016, 0.197, -0.026, -0.008, -0.007,
    0.001, 0.026, 0.193, 0.034, 0.100, 0.112, 0.014, -0.005, -0.001, 0.002, 0.001, 0.000,
])
# fmt: on

# Red and blue against green, in stops, as cameras usually show them.
USUAL_TONGUE_TINT, USUAL_SKIN_TINT = np.array([1.2, 0.05]), np.array([1.15, -0.42])
