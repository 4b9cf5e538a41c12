"""Functions that run in workers. They take storage keys, never paths, and know no Django.

The web process imports these modules to name their functions, so each function imports the geometry that it needs.
"""
