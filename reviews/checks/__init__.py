"""The quality gate. `reports` is the way in; the checks in `supplied` run in the web process and are never cached."""
