"""Rebuilds the network and the fitted constants. The product never imports this."""
