"""Writing placed parts as 3MF, STL or GLB."""
