"""Surfaces and shapes, and what happens where they meet."""
