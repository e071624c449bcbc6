"""Encrypting a backup as a stream, with libsodium's XChaCha20-Poly1305.

The file is MAGIC, the salt of the password's key, the stream's header, and the encrypted chunks.
"""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from tonguescope.clinic.password import stretch
from tonguescope.clinic.restoring import NOT_A_BACKUP
from tonguescope.errors import FormatError
from tonguescope.language import Text

MAGIC = b"tonguescope encrypted backup 1\n"
SALT_BYTES = 16
CHUNK = 2**20
HEADER_BYTES = sodium.crypto_secretstream_xchacha20poly1305_HEADERBYTES
OVERHEAD = sodium.crypto_secretstream_xchacha20poly1305_ABYTES
FINAL = sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL
WRONG_PASSWORD = Text(
    "That is not the password that was set when this backup was saved.", "这不是保存该备份时所用的密码。"
)


@dataclass(frozen=True)
class BackupKey:
    salt: bytes
    key: bytes

    @classmethod
    def of(cls, password: str, salt: bytes | None = None) -> "BackupKey":
        salt = salt or secrets.token_bytes(SALT_BYTES)
        return cls(salt, bytes.fromhex(stretch(password, salt.hex()))[:32])


def encrypted_size(size: int) -> int:
    return len(MAGIC) + SALT_BYTES + HEADER_BYTES + size + OVERHEAD * (-(-size // CHUNK) + 1)


def encrypt(chunks: Iterable[bytes], key: BackupKey) -> Iterator[bytes]:
    """`chunks` are CHUNK bytes long, but for the last, and are at least one."""
    state = sodium.crypto_secretstream_xchacha20poly1305_state()
    yield MAGIC + key.salt + sodium.crypto_secretstream_xchacha20poly1305_init_push(state, key.key)
    # An empty chunk comes first, so that a wrong password can be told from damage further on.
    waiting = b""
    for chunk in chunks:
        yield sodium.crypto_secretstream_xchacha20poly1305_push(state, waiting)
        waiting = chunk
    yield sodium.crypto_secretstream_xchacha20poly1305_push(state, waiting, tag=FINAL)


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def decrypt(source: Path, target: Path, password: str) -> None:
    with source.open("rb") as file, target.open("wb") as plain:
        file.seek(len(MAGIC))
        key, state = BackupKey.of(password, file.read(SALT_BYTES)), sodium.crypto_secretstream_xchacha20poly1305_state()
        try:
            sodium.crypto_secretstream_xchacha20poly1305_init_pull(state, file.read(HEADER_BYTES), key.key)
            try:
                _, tag = sodium.crypto_secretstream_xchacha20poly1305_pull(state, file.read(OVERHEAD))
            except CryptoError as error:
                raise FormatError(WRONG_PASSWORD, "wrong_password") from error
            while tag != FINAL:
                chunk, tag = sodium.crypto_secretstream_xchacha20poly1305_pull(state, file.read(CHUNK + OVERHEAD))
                plain.write(chunk)
        except CryptoError as error:
            raise FormatError(NOT_A_BACKUP, "not_a_backup") from error
