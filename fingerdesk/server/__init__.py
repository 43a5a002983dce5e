"""The desk over HTTP. Like the window and the commands, it shows and asks, and decides nothing."""
