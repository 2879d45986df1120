"""Underfoot inside other engines."""
