"""Views and pictures."""
