"""Sidelight's host: everything but capturing and showing a page."""

__version__ = "0.2.0"
