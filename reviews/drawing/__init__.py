"""Pictures of versions and their marks."""
