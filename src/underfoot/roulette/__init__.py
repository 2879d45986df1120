"""The roulette wheel, moved by the contact laws alone."""
