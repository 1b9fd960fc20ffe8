"""Models, the servers that run them, and the client that talks to those."""
