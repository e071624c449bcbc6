"""Decoding a JPEG at a fraction of its size, and telling a whole one from one that was cut short."""

import io
import re
from typing import IO

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

JPEG_START, JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
# The header of a progressive scan that brings one component's finest detail to its full precision.
FINAL_SCAN = re.compile(rb"\xff\xda\x00\x08\x01(.)..\x3f[\x00\x10]", re.DOTALL)
BLOCK_ROWS = 16  # pixels
FILLER_LEVELS = (127, 128)  # what libjpeg puts in place of missing blocks; CMYK is inverted
LOOKAHEAD = 32  # bytes that libjpeg reads past the last block


class Jpeg(JpegImageFile):
    """Like a viewer, it reads a file that lacks its last bytes. Unlike one, it refuses a file that lacks more."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.file, self.scan_start, self.ended = file, file.tell(), False

    def load_read(self, read_bytes: int) -> bytes:
        content = self.file.read(read_bytes)
        if content or self.ended:
            return content
        self.ended = True
        return JPEG_END

    def reduce_to(self, share: float) -> int:
        """Have it decode at no less than this share of its size, and give how many times smaller that is."""
        full = self.size
        self.draft(None, (max(1, int(full[0] * share)), max(1, int(full[1] * share))))
        return round(max(full) / max(self.size))

    def without_end(self) -> bytes:
        """The file up to its end marker, after which phones keep other pictures and videos."""
        self.file.seek(0)
        content = self.file.read()
        end = content.find(JPEG_END, self.scan_start)
        return content if end < 0 else content[:end]

    def check_whole(self) -> None:
        """Raise OSError if the picture's data ends early, which libjpeg passes over once it meets an end marker."""
        if self.info.get("progressive"):
            if len(set(FINAL_SCAN.findall(self.without_end(), self.scan_start))) < len(self.getbands()):
                raise OSError
        elif ends_in_filler(self):
            # It may truly end in grey. With no end marker, the decoder fails only if it runs out of data.
            again = JpegImageFile(io.BytesIO(self.without_end() + bytes(LOOKAHEAD)))
            again.draft(None, (1, 1))
            again.load()


def ends_in_filler(image: Image.Image) -> bool:
    """Whether the last row of blocks but one ends in plain grey. A few lost bytes grey only the last row."""
    row = max(image.height - 2 * BLOCK_ROWS, 0) if image.height > 8 * BLOCK_ROWS else image.height - 1
    corner = image.crop((max(image.width - BLOCK_ROWS, 0), row, image.width, image.height))
    return bool(np.isin(np.asarray(corner), FILLER_LEVELS).all())
