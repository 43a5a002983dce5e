"""Who may open the registry."""
