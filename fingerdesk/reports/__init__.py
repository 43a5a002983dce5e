"""Tables and plots as PDF, for the window and the commands. It may paint with Qt, but has no widgets."""
