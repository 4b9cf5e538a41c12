"""Printability."""
