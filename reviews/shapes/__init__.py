"""Questions about a version's geometry, which workers answer."""
