"""The games that one can drive or watch."""
