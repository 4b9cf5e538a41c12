"""A review as it leaves the server: reports, original files and project archives."""
