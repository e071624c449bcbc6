"""Photos that come packed inside other files, and are unpacked for as long as the command runs."""

import atexit
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from tonguescope.datasets.text import CANNOT_READ, reading
from tonguescope.errors import FormatError
from tonguescope.language import Text

# Photos hardly compress, so a set that unpacks to more than both of these is not one.
LARGEST_SMALL_ZIP, MOST_COMPRESSION = 200_000_000, 50  # unpacked bytes; times the ZIP's size
DAMAGED = Text("it is damaged, locked or not a ZIP", "文件已损坏、有密码或不是 ZIP")
TOO_PACKED = Text(
    "it unpacks to over {ratio} times its size. Unpack it yourself", "解压后超过原大小的 {ratio} 倍。请自行解压"
)


def temporary_folder() -> Path:
    """Make a folder that only this user can open, and that is removed when the program ends."""
    folder = Path(tempfile.mkdtemp(prefix="tonguescope-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def unpack(archive: Path, encoding: str) -> Path:
    """Unpack a ZIP into a temporary folder of the same name. `encoding` is that of names not marked as UTF-8."""
    (folder := temporary_folder() / archive.name).mkdir()
    with reading(archive, encoding):
        try:
            with zipfile.ZipFile(archive, metadata_encoding=encoding) as packed:
                size = sum(member.file_size for member in packed.infolist())
                if size > max(LARGEST_SMALL_ZIP, MOST_COMPRESSION * archive.stat().st_size):
                    reason = TOO_PACKED.format(ratio=MOST_COMPRESSION)
                    raise FormatError(CANNOT_READ.format(path=archive, reason=reason), "too_large")
                for member in packed.infolist():
                    member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
                    packed.extract(member, folder)
        except UnicodeError:
            raise
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, IndexError) as error:
            raise FormatError(CANNOT_READ.format(path=archive, reason=DAMAGED)) from error
    return folder
