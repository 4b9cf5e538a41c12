"""Supervised processes for geometry, which can hang, crash or hold the GIL."""
