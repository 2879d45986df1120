"""Rigid bodies, and the welded meshes that they slide, roll and bounce over."""
