"""Exact CAD geometry. The only package that imports OCP."""
