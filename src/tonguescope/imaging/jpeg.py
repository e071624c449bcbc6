"""Decoding a JPEG at a fraction of its size, and telling a whole one from one that was cut short."""

import io
import re
from typing import IO, Any, cast

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from tonguescope.imaging.geometry import Size

JPEG_START, JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
FRAME_MARKERS = (b"\xff\xc0", b"\xff\xc1", b"\xff\xc2")  # baseline, extended and progressive
# The header of a progressive scan that brings one component's finest detail to its full precision.
FINAL_SCAN = re.compile(rb"\xff\xda\x00\x08\x01(.)..\x3f[\x00\x10]", re.DOTALL)
BLOCK_ROWS = 16  # pixels
FILLER_LEVELS = {127, 128}  # what libjpeg puts in place of missing blocks; CMYK is inverted
LOOKAHEAD = 32  # bytes that libjpeg reads past the last block


class HeaderWithoutSize:
    """A JPEG as Pillow's parser reads it, segment by segment, with the frame's size set aside."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.last_bytes = file, b""
        self.size: Size | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)

    def read(self, count: int) -> bytes:
        content = self.file.read(count)
        after_marker_and_length = self.last_bytes.startswith(FRAME_MARKERS)
        self.last_bytes = (self.last_bytes + content[-4:])[-4:]
        if not after_marker_and_length or len(content) < 5:
            return content
        self.size = int.from_bytes(content[3:5]), int.from_bytes(content[1:3])
        return content[:1] + b"\0\1\0\1" + content[5:]


class AnySizeJpeg(JpegImageFile):
    """Pillow's limit on pixels is process-wide, and lower than a phone's 200 megapixels. The caller checks our own."""

    def __init__(self, file: IO[bytes]) -> None:
        header = HeaderWithoutSize(file)
        super().__init__(cast(IO[bytes], header))
        self.fp, self._size = file, header.size or self.size
        # Pillow 13 leaves a tile's extents out; earlier ones state them.
        self.tile = [tile._replace(extents=tile.extents and (0, 0, *self.size)) for tile in self.tile]


class Jpeg(AnySizeJpeg):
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
            again = AnySizeJpeg(io.BytesIO(self.without_end() + bytes(LOOKAHEAD)))
            again.draft(None, (1, 1))
            again.load()


def ends_in_filler(image: Image.Image) -> bool:
    """Whether the last row of blocks but one ends in plain grey. A few lost bytes grey only the last row."""
    row = max(image.height - 2 * BLOCK_ROWS, 0) if image.height > 8 * BLOCK_ROWS else image.height - 1
    corner = image.crop((max(image.width - BLOCK_ROWS, 0), row, image.width, image.height))
    return set(corner.tobytes()) <= FILLER_LEVELS
