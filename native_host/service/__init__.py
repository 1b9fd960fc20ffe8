"""The HTTP front end, for other programs on this machine."""
