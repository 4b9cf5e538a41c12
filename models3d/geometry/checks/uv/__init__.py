"""Texture coordinates."""
