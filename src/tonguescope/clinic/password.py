"""The clinic's password. It locks the app and encrypts the backups that are saved from it, but not the disk."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass

from tonguescope.stored import Stored


def stretch(password: str, salt: str) -> str:
    secret = unicodedata.normalize("NFKC", password).encode()
    return hashlib.scrypt(secret, salt=bytes.fromhex(salt), n=2**15, r=8, p=3, maxmem=2**26).hex()


@dataclass(frozen=True)
class Password(Stored):
    FORMAT = "tonguescope password"
    VERSION = 1

    salt: str
    digest: str

    @classmethod
    def of(cls, password: str) -> "Password":
        salt = secrets.token_hex(16)
        return cls(salt, stretch(password, salt))

    def matches(self, password: str) -> bool:
        return secrets.compare_digest(stretch(password, self.salt), self.digest)
