"""Pivots and scales."""
