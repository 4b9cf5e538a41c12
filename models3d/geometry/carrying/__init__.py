"""What became of a spot, an edge, a region or a part in the next version, given which part is which."""
