"""Model files, and how files travel."""
