"""From a reader's frames to one print."""
