"""Marks, their threads and their requirements."""
