"""Snapshot files: cars, fleets, bodies and grounds, kept to the bit."""
