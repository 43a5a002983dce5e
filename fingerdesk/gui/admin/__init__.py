"""Signing in, operators, backups and the audit trail."""
