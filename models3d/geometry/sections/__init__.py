"""A plane's outlines through a scene, and drawings of them."""
