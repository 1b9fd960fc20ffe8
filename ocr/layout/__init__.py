"""Arranges the lines of a sheet into blocks, in reading order."""
