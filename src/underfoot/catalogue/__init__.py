"""Materials and finishes, with the origin of each figure."""
