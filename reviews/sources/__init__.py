"""The code behind versions: storing it, comparing it, and building it again as it changes."""
