"""The 24-patch colour chart."""

import numpy as np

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
