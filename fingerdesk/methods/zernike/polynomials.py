"""Pseudo-Zernike polynomials, and moments of square pictures."""

from functools import cache
from math import factorial

import numpy as np

from fingerdesk.model.prints import Array


def radial(p: int, q: int, r: Array) -> Array:
    """R_pq(r), for |q| <= p. Deepika et al. print only Zernike's own."""
    q = abs(q)
    terms = (
        (-1) ** k
        * factorial(2 * p + 1 - k)
        / (factorial(k) * factorial(p - q - k) * factorial(p + q + 1 - k))
        * r ** (p - k)
        for k in range(p - q + 1)
    )
    return np.asarray(sum(terms))


def orders(highest: int) -> list[tuple[int, int]]:
    """(p, q) of each of the (highest + 1)^2 moments."""
    return [(p, q) for p in range(highest + 1) for q in range(-p, p + 1)]


@cache
def basis(highest: int, size: int) -> Array:
    """Of shape (moments, size, size), on the disc inscribed in the square, each of mean square 1 there."""
    centres = (2 * np.arange(size) + 1) / size - 1
    z = centres + 1j * centres[:, None]
    polynomials = [np.sqrt(p + 1) * radial(p, q, np.abs(z)) * np.exp(1j * q * np.angle(z)) for p, q in orders(highest)]
    return np.asarray(np.array(polynomials) * (np.abs(z) <= 1), np.complex64)


def moments(pictures: Array, highest: int) -> Array:
    """(..., size, size) -> (..., moments). Turning a picture changes only their angles."""
    size = pictures.shape[-1]
    polynomials = basis(highest, size).reshape(-1, size * size)
    found = pictures.reshape(-1, size * size) @ polynomials.conj().T / np.count_nonzero(polynomials[0])
    return np.asarray(found.reshape(*pictures.shape[:-2], -1))


def reconstruction(found: Array, highest: int, size: int) -> Array:
    return np.tensordot(found, basis(highest, size), 1)
