"""A record is a history of changes. Desks merge by uniting histories, and people are derived from them."""
