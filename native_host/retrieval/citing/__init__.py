"""Checks an answer's claims against its evidence."""
