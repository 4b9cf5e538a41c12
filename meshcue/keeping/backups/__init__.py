"""A backup is one ZIP: a manifest, the database as an SQLite file, the secrets and the lasting files."""
