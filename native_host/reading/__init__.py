"""Bytes of any supported kind to a Document."""
