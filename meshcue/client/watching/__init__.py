"""Publishing at every save."""
