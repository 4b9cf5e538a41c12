"""The settings area, a page a module."""
