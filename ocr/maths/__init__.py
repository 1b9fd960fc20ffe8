"""Finds formulas among a page's glyphs and writes them as LaTeX, by fonts and geometry."""
