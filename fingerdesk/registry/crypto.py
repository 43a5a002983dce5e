"""Encryption. See docs/registry.md for which key protects what."""

import os
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from fingerdesk.model.errors import Damaged

KEY_BYTES = 32
NONCE_BYTES = 12
TAG_BYTES = 16
SALT_BYTES = 16


def new_secret() -> bytes:
    return os.urandom(KEY_BYTES)


def encrypt(key: bytes, place: str, plain: bytes) -> bytes:
    """AES-GCM, bound to `place`: the result cannot be moved to another row."""
    nonce = os.urandom(NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plain, place.encode())


def decrypt(key: bytes, place: str, data: bytes | memoryview) -> bytes:
    if len(key) != KEY_BYTES:
        raise Damaged
    return decrypt_by(AESGCM(key), place, data)


def decrypt_by(cipher: AESGCM, place: str, data: bytes | memoryview) -> bytes:
    """For many rows under one key."""
    try:
        return cipher.decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], place.encode())
    except (InvalidTag, ValueError, TypeError) as error:
        raise Damaged from error


def derive_key(passphrase: str, salt: bytes) -> bytes:
    """By Argon2id, at the second setting that RFC 9106 recommends."""
    if not isinstance(salt, bytes) or len(salt) != SALT_BYTES:
        raise Damaged
    argon = Argon2id(salt=salt, length=KEY_BYTES, iterations=3, lanes=4, memory_cost=64 * 1024)
    return argon.derive(unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape"))


def public_key(private: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw()


def encrypt_to(public: bytes, place: str, plain: bytes) -> bytes:
    """For the holder of the private key alone, by X25519 with a key that is used once."""
    sender = public_key(once := new_secret())
    return sender + encrypt(_shared_key(once, public, sender + public), place, plain)


def decrypt_with(private: bytes, place: str, data: bytes) -> bytes:
    try:
        sender = data[:KEY_BYTES]
        return decrypt(_shared_key(private, sender, sender + public_key(private)), place, data[KEY_BYTES:])
    except (ValueError, TypeError) as error:
        raise Damaged from error


def _shared_key(private: bytes, public: bytes, parties: bytes) -> bytes:
    shared = X25519PrivateKey.from_private_bytes(private).exchange(X25519PublicKey.from_public_bytes(public))
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=parties).derive(shared)
