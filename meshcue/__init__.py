"""MeshCue: review 3D models with an AI agent."""

__version__ = "0.1.0"
