"""What a click or a brush takes: regions of a surface, and the places that a measurement snaps to."""
