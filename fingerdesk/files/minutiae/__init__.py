"""Minutiae templates in the formats of other systems."""
