"""Pictures and plots that can be zoomed, saved, and made to fill the window."""
