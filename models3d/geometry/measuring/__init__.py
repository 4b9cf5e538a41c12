"""Dimensions of points, edges, features, fitted elements and parts, and between any two of them."""
