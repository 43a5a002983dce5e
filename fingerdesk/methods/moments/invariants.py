"""Twelve moment invariants: Hu's seven and five of the fourth order."""

import numpy as np

from fingerdesk.model.prints import Array

ORDERS = np.arange(5)


def normalized_moments(image: Array) -> Array:
    """n[p, q], the normalized central moments of x^p y^q up to the fourth order. With no mass, they are zero."""
    from skimage.measure import moments_central, moments_normalized  # slow to import

    if not image.any():
        return np.zeros((len(ORDERS), len(ORDERS)))
    central = moments_central(image.T.astype(np.float64), order=4)  # type: ignore[no-untyped-call]
    return np.asarray(moments_normalized(central, order=4))  # type: ignore[no-untyped-call]


def stacked_moments(images: Array) -> Array:
    """The same as n[p, q, ...], of images of shape (..., height, width).

    scikit-image takes one image a call, and a search by tiles needs ten thousand.
    """
    images = images.astype(np.float64)
    mass = images.sum(axis=(-2, -1))[..., None]
    mass = np.where(mass > 0, mass, 1)

    def centred_powers(profile: Array) -> Array:
        places = np.arange(profile.shape[-1])
        offsets = (places - (profile @ places)[..., None] / mass) / np.sqrt(mass)
        return np.asarray(offsets[..., None] ** ORDERS)

    across, down = centred_powers(images.sum(axis=-2)), centred_powers(images.sum(axis=-1))
    moments = across.swapaxes(-2, -1) @ images.swapaxes(-2, -1) @ down / mass[..., None]
    return np.asarray(np.moveaxis(moments, (-2, -1), (0, 1)))


def invariants(images: Array) -> Array:
    """phi1 to phi12, of shape (..., 12): unchanged by turn, shift and scale. phi7 and phi12 change sign in a mirror.

    Each is a product of complex moments whose turns cancel (Flusser, 2000). Written out, phi8 to phi12 are in
    docs/methods.md; the forms that Lafta and Abbas print are not invariant.
    """
    n = normalized_moments(images) if images.ndim == 2 else stacked_moments(images)
    c20 = n[2, 0] - n[0, 2] + 2j * n[1, 1]
    c30 = n[3, 0] - 3 * n[1, 2] + 1j * (3 * n[2, 1] - n[0, 3])
    c21 = n[3, 0] + n[1, 2] + 1j * (n[2, 1] + n[0, 3])
    c40 = n[4, 0] - 6 * n[2, 2] + n[0, 4] + 4j * (n[3, 1] - n[1, 3])
    c31 = n[4, 0] - n[0, 4] + 2j * (n[3, 1] + n[1, 3])
    third, fourth = c30 * c21.conj() ** 3, c40 * c31.conj() ** 2
    hu = [
        n[2, 0] + n[0, 2],
        abs(c20) ** 2,
        abs(c30) ** 2,
        abs(c21) ** 2,
        third.real,
        (c20 * c21.conj() ** 2).real,
        third.imag,
    ]
    extended = [n[4, 0] + 2 * n[2, 2] + n[0, 4], abs(c31) ** 2, abs(c40) ** 2, fourth.real, fourth.imag]
    return np.stack(hu + extended, axis=-1)


def as_printed(image: Array) -> Array:
    """Q1 to Q12 as in Lafta and Abbas's Table 1: Hu's seven, then their equations 9.1 to 9.5. Only Q10 is invariant."""
    n = normalized_moments(image.T)  # the paper's x counts rows
    a, b, c, d = n[4, 0] - 6 * n[2, 2] + n[0, 4], n[4, 0] - n[0, 4], n[3, 1] + n[1, 3], n[3, 1] - n[1, 3]
    ninth = b**2 + 4 * d**2
    printed = [
        n[4, 0] + n[2, 2] + n[0, 2],
        ninth,
        a**2 + 16 * d**2,
        a**2 * ninth + 16 * b + c * d,
        a**2 * ninth - 16 * b + c * d,
    ]
    return np.append(invariants(image.T)[:7], printed)
