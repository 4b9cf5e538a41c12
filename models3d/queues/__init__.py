"""Geometry on other machines: a web process sends a task through Celery, and `meshcue worker` runs it in a pool."""
