"""Builds lines of words and formulas from the glyphs that a page draws."""
