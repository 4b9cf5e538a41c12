"""Keeping a team's data: backups, health checks and clearing out. These modules need Django to be set up."""
