"""The data keys, and a secret for each record.

A record's rows need both its secret and a data key. Overwriting the secret erases the record; a new data key shuts
out a removed operator, whatever secrets they kept.
"""

import hmac
import os
from collections.abc import Iterable, Iterator
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from fingerdesk.model.errors import Damaged
from fingerdesk.registry.crypto import KEY_BYTES, NONCE_BYTES, TAG_BYTES, decrypt, decrypt_by, encrypt, new_secret

NAME_BYTES = 8  # of a data key's name, which stands before all that it encrypts
NO_SECRET = bytes(NONCE_BYTES + KEY_BYTES + TAG_BYTES)  # as long as an encrypted one, to overwrite it in place


class Keyring:
    def __init__(self, packed: bytes) -> None:
        """`packed` is the root key, then each data key after its name, the newest last."""
        self.secrets: dict[int, bytes] = {}  # of the records seen so far
        self.load(packed)

    def load(self, packed: bytes) -> None:
        starts = range(KEY_BYTES, len(packed), NAME_BYTES + KEY_BYTES)
        self._keys = {
            packed[at : at + NAME_BYTES]: packed[at + NAME_BYTES : at + NAME_BYTES + KEY_BYTES] for at in starts
        }
        self.packed, self.root, self.current = packed, packed[:KEY_BYTES], next(reversed(self._keys), b"")
        self._root_cipher = AESGCM(self.root.ljust(KEY_BYTES))  # before signing in there is no key
        self._macs = {name: hmac.new(key, digestmod="sha256") for name, key in self._keys.items()}

    def add_key(self) -> None:
        self.load(self.packed + os.urandom(NAME_BYTES) + new_secret())

    def encrypt(self, place: str, plain: bytes, record: int | None = None) -> bytes:
        return self.current + encrypt(self._key(self.current, record), place, plain)

    def decrypt(self, place: str, data: bytes, record: int | None = None) -> bytes:
        try:
            if (name := data[:NAME_BYTES]) in self._keys:
                return decrypt_by(AESGCM(self._key(name, record)), place, memoryview(data)[NAME_BYTES:])
            return decrypt(self.root if record is None else self.secrets[record], place, data)  # written in format 1
        except (KeyError, TypeError) as error:
            raise Damaged from error

    def decrypt_rows(self, place: str, rows: Iterable[Any]) -> Iterator[tuple[int, int, bytes]]:
        """Rows of key, record and data, quickest where a record's lie together. `place` has a %d for the key.

        A record without a known secret is passed over: it is erased, or it comes with the next changes.
        """
        current, layout, last, cipher, body = self.current, place.encode(), None, None, NAME_BYTES + NONCE_BYTES
        for key, record, data in rows:
            if record != last:
                last, cipher = record, AESGCM(self._key(current, record)) if record in self.secrets else None
            if cipher and isinstance(data, bytes) and data[:NAME_BYTES] == current:
                try:
                    plain = cipher.decrypt(data[NAME_BYTES:body], data[body:], layout % key)
                except (InvalidTag, ValueError) as error:
                    raise Damaged from error
                yield key, record, plain
            elif cipher:
                yield key, record, self.decrypt(place % key, data, record)

    def _key(self, name: bytes, record: int | None) -> bytes:
        """The data key of this name, or its HMAC of a record's secret."""
        if record is None:
            return self._keys[name]
        (mac := self._macs[name].copy()).update(self.secrets[record])
        return mac.digest()

    def learn(self, record: int, stored: bytes) -> bool:
        """From its row. False if the record has no secret any more."""
        if stored == NO_SECRET:
            self.secrets.pop(record, None)
            return False
        self.secrets[record] = decrypt_by(self._root_cipher, f"person_secrets/{record}", stored)
        return True

    def new_secret(self, record: int) -> bytes:
        """For its row."""
        self.secrets[record] = new_secret()
        return encrypt(self.root, f"person_secrets/{record}", self.secrets[record])

    @property
    def digest_key(self) -> str:
        """For the IDs of erased records."""
        return hmac.digest(self.root, b"erased IDs", "sha256")[:16].hex()
