"""Tyres: their types, sizes and files."""
