"""A Django database back end: Postgres, made to accept whatever SQLite does and to recover quickly from a restart."""
