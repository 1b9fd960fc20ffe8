"""Records what a page draws: glyphs with their names and ink, rules, shades, pictures and curves."""
