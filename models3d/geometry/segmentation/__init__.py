"""Cutting a mesh into planes, cylinders, cones, spheres, tori and freeform patches."""

from models3d.geometry.segmentation.neighbourhood import may_be_exact, segment, segment_around

__all__ = ["may_be_exact", "segment", "segment_around"]
