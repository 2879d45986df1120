"""Maps from the Tiled editor, as ground."""
