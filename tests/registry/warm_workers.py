"""Imported by the fork server alone."""

from tests.registry.workers import get_warm

get_warm()
