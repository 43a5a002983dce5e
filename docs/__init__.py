"""The manual; installed as `fingerdesk.docs`, for the Help menu."""
