"""Marks, from the click that makes one to its fate on later versions."""
