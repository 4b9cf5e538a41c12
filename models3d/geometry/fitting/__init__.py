"""Fitting primitives to points and meshes, and measuring against them."""

from models3d.geometry.fitting.evaluation import distances, normals_at, transformed
from models3d.geometry.fitting.growing import grow
from models3d.geometry.fitting.points import Fit, fit
from models3d.geometry.primitives import Kind

__all__ = ["Fit", "Kind", "distances", "fit", "grow", "normals_at", "transformed"]
