"""The copy of a scene that the page draws: a layer that can always be rebuilt from the artifact."""

from models3d.geometry.display.writing import write_display

__all__ = ["write_display"]
