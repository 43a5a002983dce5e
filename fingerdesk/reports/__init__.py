"""Tables, plots and pictures as files, for the window and the commands. It paints with Qt, and has no widgets."""
