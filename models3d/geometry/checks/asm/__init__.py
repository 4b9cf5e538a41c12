"""How parts lie to each other."""
