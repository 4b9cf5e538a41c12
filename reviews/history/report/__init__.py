"""A review up to one version, as one document and in each of its formats."""
