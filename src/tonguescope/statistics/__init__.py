"""Statistics on plain arrays. `agreement` needs only NumPy; the other modules import SciPy, which is slow."""
