"""Geometry as free functions over arrays. Knows no Django and runs in worker processes."""
