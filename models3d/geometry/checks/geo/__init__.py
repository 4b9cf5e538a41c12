"""Soundness of the surface."""
