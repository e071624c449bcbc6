"""Reading a photo, however it was saved, as upright sRGB."""

from tonguescope.photo.picture import Photo
from tonguescope.photo.reading import MAX_PIXELS, PhotoSource, read_photo
from tonguescope.photo.writing import jpeg_of, png_of

__all__ = ["MAX_PIXELS", "Photo", "PhotoSource", "jpeg_of", "png_of", "read_photo"]
