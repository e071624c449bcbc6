"""Reading a photo, however it was saved, as upright sRGB."""

from tonguescope.imaging.photo import Photo
from tonguescope.imaging.reading import MAX_PIXELS, PhotoSource, read_photo
from tonguescope.imaging.writing import jpeg_of, png_of

__all__ = ["MAX_PIXELS", "Photo", "PhotoSource", "jpeg_of", "png_of", "read_photo"]
