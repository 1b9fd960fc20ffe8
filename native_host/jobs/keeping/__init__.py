"""History and the library."""
