"""Seeded pairs of versions in which the fate of every mark is known from how they were built."""
