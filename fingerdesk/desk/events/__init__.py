"""Events: setting them up, admitting people to them, and saying who came."""
