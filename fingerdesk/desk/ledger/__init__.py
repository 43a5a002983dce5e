"""Where every change is saved: the registry, its people in memory, and the rules between them."""
