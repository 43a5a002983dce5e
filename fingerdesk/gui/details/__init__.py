"""A person's fields and photo, as several tabs enter and show them."""
