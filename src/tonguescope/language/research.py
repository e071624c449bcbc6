"""The research measurements' names."""

COLOR_SPACES = {
    "rgb": ("r", "g", "b"),
    "hsv": ("h", "s", "v"),
    "yiq": ("y", "i", "q"),
    "ycbcr": ("y", "cb", "cr"),
    "xyz": ("x", "y", "z"),
    "lab": ("l", "a", "b"),
    "luv": ("l", "u", "v"),
    "cmyk": ("c", "m", "y", "k"),
}
STATISTICS = {"mean": "mean", "median": "median", "std": "standard deviation", "range": "range"}
GLCM_LEVELS = 32
GLCM_STATISTICS = ("contrast", "homogeneity", "energy", "entropy", "correlation")
GABOR_WAVELENGTHS = (3, 6, 12)  # grid cells; the tongue is 134 long
GABOR_ANGLES = (0, 45, 90, 135)
