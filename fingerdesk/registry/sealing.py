"""Encryption. See docs/registry.md for which key protects what."""

import os
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from fingerdesk.registry.errors import Damaged

KEY_BYTES = 32
NONCE_BYTES = 12
SALT_BYTES = 16


def new_secret() -> bytes:
    return os.urandom(KEY_BYTES)


def seal(secret: bytes, place: str, plain: bytes) -> bytes:
    """AES-GCM, bound to `place`: the result cannot be moved to another row."""
    nonce = os.urandom(NONCE_BYTES)
    return nonce + AESGCM(secret).encrypt(nonce, plain, place.encode())


def unseal(secret: bytes, place: str, sealed: bytes) -> bytes:
    try:
        return AESGCM(secret).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], place.encode())
    except (InvalidTag, ValueError, TypeError) as error:
        raise Damaged from error


def stretch(passphrase: str, salt: bytes) -> bytes:
    """A secret from a passphrase, by Argon2id at the second setting that RFC 9106 recommends."""
    argon = Argon2id(salt=salt, length=KEY_BYTES, iterations=3, lanes=4, memory_cost=64 * 1024)
    return argon.derive(unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape"))
