"""Finds tables among the lines and rules of a sheet, and writes them."""
