"""Whole experiments: scenes, stops and fits."""
