"""One server for each folder of records, and the way to its page."""

import secrets
from pathlib import Path

from filelock import FileLock, Timeout

from tonguescope.stored import replacing


class Instance:
    """A second server would not see the first one's password, lock or drafts."""

    def __init__(self, data: Path) -> None:
        data.mkdir(0o700, parents=True, exist_ok=True)
        self._address, self._key = data / "address.txt", data / "key.txt"
        # The system lets go of it when the process ends, however it ends.
        self._lock = FileLock(data / "server.lock")

    def claim(self) -> bool:
        """False if another server has the folder."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._address.unlink(missing_ok=True)
        return True

    def key(self) -> str:
        """What opens the records when there is a token. It lasts, so that a tablet's page outlives a restart."""
        if not self._key.exists():
            self._write(self._key, secrets.token_urlsafe(24))
        return self._key.read_text(encoding="ascii")

    def announce(self, url: str) -> None:
        self._write(self._address, url)

    def address(self) -> str | None:
        """None while the first server is still starting."""
        return self._address.read_text(encoding="ascii") if self._address.exists() else None

    def _write(self, path: Path, text: str) -> None:
        with replacing(path) as unfinished:
            unfinished.touch(0o600)
            unfinished.write_text(text, encoding="ascii")
