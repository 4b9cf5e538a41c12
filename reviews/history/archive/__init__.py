"""A whole project as one file, which another server can import."""
