"""A grid or a random sample of cases over the values of a scene."""
