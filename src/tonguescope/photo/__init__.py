"""Reading a photo, however it was saved, as upright sRGB."""

from tonguescope.photo.picture import Photo
from tonguescope.photo.reading import MAX_PIXELS, PhotoSource, read_photo

__all__ = ["MAX_PIXELS", "Photo", "PhotoSource", "read_photo"]
