"""A document's sections, labelled parts and countable lists."""
